"""Texts by a small instruction-tuned model, with the errors that it really makes.

python -m recipes.checker.generated CORPORA OUT.jsonl.gz
"""

import argparse
import gzip
import json
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path

from graph2text.checking.passages import sentences, terms
from graph2text.english.negation import CLAUSE_NEGATION
from graph2text.graphs.facts import Triple
from recipes.checker.drafts import ANY_MARK, ANY_STATUS, NOT_STATED, STATED, Draft, Told
from recipes.checker.sources import read_rows, tagged
from recipes.checker.spoiling import FLAGS
from recipes.checker.words import DERIVED

PROMPTS = (
    "Generate a sentence that describes the following data: {}",
    "Write a text that states these facts: {}",
    "Data: {}. Write a short description of the data.",
    "Produce a detailed sentence about this data: {}",
)


def labelled(path: Path) -> Iterator[Draft]:
    """By rule, and only where that is sure."""
    for row in read_rows(path):
        triples, text = [Triple(*triple) for triple in row["triples"]], row["text"]
        facts = [Told(triple, _status(triple, triples, text), ANY_MARK) for triple in triples]
        if text.strip():
            yield Draft(tagged(text, facts, marks_additions=True), facts, ANY_MARK)


def _status(triple: Triple, triples: list[Triple], text: str) -> int:
    """Not stated if no word of its value is there. Stated if its parts stand in order, and alone."""
    value = triple.object
    if (
        value.lower() in FLAGS | {"none"}
        or value in DERIVED
        or not terms(value)
        or re.fullmatch(r"\d\d?", value)
    ):
        return ANY_STATUS
    if terms(value).isdisjoint(terms(text)):
        return NOT_STATED
    others = [other.object for other in triples if other != triple]
    for sentence in (text[start:end] for start, end in sentences(text)):
        between = re.search(rf"{re.escape(triple.subject)}(.*?){re.escape(value)}(?!\w)", sentence)
        if (
            between
            and not CLAUSE_NEGATION.search(between[1])
            and not any(other in between[1] for other in others)
        ):
            is_passive = " by " in between[1]
            if terms(triple.property) <= terms(between[1]) and is_passive == triple.property.endswith(" by"):
                return STATED
    return ANY_STATUS


def main() -> None:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    from graph2text.core.devices import prefers_bf16
    from recipes.checker.sampling import prose_writers

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", default="google/flan-t5-base")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--texts", type=int, default=500)
    parser.add_argument("--batch", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop after so long")
    options = parser.parse_args()
    start, rng = time.monotonic(), random.Random(1)
    torch.manual_seed(1)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan anew for each shape
    writers = prose_writers(options.corpora, rng)
    tokenizer = AutoTokenizer.from_pretrained(options.model)
    model = AutoModelForSeq2SeqLM.from_pretrained(options.model).to(options.device)
    if prefers_bf16(model.device, model.config.d_model):
        model.bfloat16()
    rows: list[str] = []
    while len(rows) < options.texts and (not rows or time.monotonic() - start < options.seconds):
        graphs = [
            [fact.triple for fact in rng.choice(writers).draft().facts[:7]] for _ in range(options.batch)
        ]
        graphs = [graph for graph in graphs if graph and str(graph).isascii()]
        prompts = [rng.choice(PROMPTS).format("; ".join(map(", ".join, graph))) for graph in graphs]
        batch = tokenizer(prompts, return_tensors="pt", padding=True, truncation=True, max_length=160)
        pieces = model.generate(
            **batch.to(options.device), do_sample=True, top_k=20, temperature=0.8, max_new_tokens=80
        )
        texts = tokenizer.batch_decode(pieces, skip_special_tokens=True)
        rows += [
            json.dumps({"triples": g, "text": text}) + "\n" for g, text in zip(graphs, texts, strict=True)
        ]
        options.out.write_bytes(gzip.compress("".join(rows).encode(), compresslevel=3))
    print(f"{len(rows)} texts in {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
