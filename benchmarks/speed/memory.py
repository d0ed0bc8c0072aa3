"""The peak memory of decoding one very large graph. Usage: python -m benchmarks.speed.memory [MODEL ...]

The networks are untrained, and write a few pieces with beam 5. Reading the graph is what takes the memory.
"""

import multiprocessing
import random
import resource
import sys
import time

import torch

from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.kinds.registry import kind_for
from graph2text.kinds.sequence.generation import ModelScorer
from graph2text.search.beam import beam_search
from graph2text.settings import Preprocessing

MODELS = {"tiny": ("", "tiny"), "t5-small": ("google-t5/t5-small", "lora")}  # backbone and preset
WORDS = "river harbour council northern museum island railway valley festival academy".split()  # noqa: SIM905


def star(triples: int) -> Graph:
    rng = random.Random(0)
    names = [f"{rng.choice(WORDS).title()} {rng.choice(WORDS).title()} {i}" for i in range(triples + 1)]
    return Graph([*map(Node, names)], [Edge(0, "hasPart", i) for i in range(1, triples + 1)])


def long_label(characters: int) -> Graph:
    label = " ".join(random.Random(0).choices(WORDS, k=characters))[:characters]
    return Graph([Node("Acme"), Node(label.strip())], [Edge(0, "description", 1)])


GRAPHS = {
    "One triple": star(1),
    "A star of 500 triples": star(500),
    "A label of 5,000 characters": long_label(5000),
}


@torch.inference_mode()
def measure(model: str, graph: str) -> None:
    backbone, preset = MODELS[model]
    preprocessing = Preprocessing(task="kg", backbone=backbone, anonymize=False)
    kind = kind_for(preprocessing, "sequence")
    codec = kind.codec.learn([Example("1", star(1), ["It has a part."])], preprocessing)
    network = kind.network(codec, kind.settings(**kind.defaults(codec, preset))).eval()
    network.load_pretrained()
    network.optimize_for_inference()
    start = time.process_time()
    item = codec.encode(Example("1", GRAPHS[graph]))
    beam_search(ModelScorer(network, codec.vocabulary, [item]), torch.tensor([10]), 5, 1)
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"| `{model}` | {graph} | {len(item.nodes):,} | {peak:,.0f} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    print("| Model | Graph | Pieces | Peak MB | CPU seconds |\n|---|---|---|---|---|", flush=True)
    for name in sys.argv[1:] or MODELS:
        for title in GRAPHS:
            process = multiprocessing.get_context("fork").Process(target=measure, args=(name, title))
            process.start()
            process.join()
            if process.exitcode:
                sys.exit(1)
