"""A tree model's inflection accuracy, given the true order. Case is ignored.

Usage: python benchmarks/inflection.py MODEL TREEBANK
"""

import sys
from pathlib import Path

import torch

from graph2text.core.devices import CPU
from graph2text.formats import read_items
from graph2text.graphs.trees import unordered
from graph2text.kinds.tree.generation import Pipeline
from graph2text.kinds.tree.inflection import inflect
from graph2text.kinds.tree.language import TreeLanguage
from graph2text.models.folder import load


@torch.inference_mode()
def main(folder: str, treebank: str) -> None:
    config, model = load(Path(folder), CPU)
    lexicon = config.codec.lexicon
    pipeline = Pipeline([model], config.codec)
    graphs = [example.graph for example in read_items([treebank])]
    every, changed, unlisted = [], [], []
    for start in range(0, len(graphs), 32):
        batch = graphs[start : start + 32]
        forest, sources = zip(*map(unordered, batch), strict=True)
        orders = [sorted(range(len(nodes)), key=nodes.__getitem__) for nodes in sources]
        given = [TreeLanguage().complete(tree) for tree in forest]
        outputs = inflect(pipeline.encode(forest), given, orders, pipeline.morphology).values()
        for graph, tree, order, output in zip(batch, forest, orders, outputs, strict=True):
            for node, word, ours in zip(graph.nodes, order, output.nodes, strict=True):
                form = node.attributes["form"].lower()
                every.append(ours.attributes["form"].lower() == form)
                if form != node.label.lower():
                    changed.append(every[-1])
                if not lexicon.known_forms(tree.words[word]):
                    unlisted.append(every[-1])
    groups = {"all words": every, "form differs from lemma": changed, "not in the form table": unlisted}
    for name, results in groups.items():
        print(f"{name:<25}{100 * sum(results) / max(len(results), 1):6.2f}% of {len(results):,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
