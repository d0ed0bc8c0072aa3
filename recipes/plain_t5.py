"""The usual way to generate from AMR: fine-tune T5 on the flattened graph. It uses nothing of graph2text.

Usage: python recipes/plain_t5.py TRAIN.amr.gz DEV.amr.gz OUT.txt [--model NAME] [--epochs N] [--seed N]
"""

import argparse
import gzip
import random
import re
from pathlib import Path

import penman
import torch
import transformers
from tqdm import tqdm


def flatten(tree: penman.Tree) -> str:
    """With no senses, variables, wiki links or quotes. A variable that comes again gives its concept."""
    concepts = {name: re.sub(r"-\d\d+$", "", dict(branches)["/"]) for name, branches in tree.nodes()}

    def spell(node: tuple | str) -> str:
        if isinstance(node, str):
            return concepts.get(node, node.strip('"'))
        parts = [f"{role} {spell(child)}" for role, child in node[1] if role not in ("/", ":wiki")]
        return f"( {concepts[node[0]]} {' '.join(parts)} )" if parts else concepts[node[0]]

    return spell(tree.node)


def read(path: str) -> list[tuple[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [(flatten(tree), tree.metadata["snt"]) for tree in penman.iterparse(file)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "dev", "out"):
        parser.add_argument(name)
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    transformers.set_seed(flags.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = transformers.AutoTokenizer.from_pretrained(flags.model)
    model = transformers.T5ForConditionalGeneration.from_pretrained(flags.model).to(device).train()

    def encode(texts: list[str]) -> transformers.BatchEncoding:
        return tokenizer(texts, padding=True, return_tensors="pt").to(device)

    train, dev = read(flags.train), [graph for graph, _ in read(flags.dev)]
    starts = range(0, len(train), 8)
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-4, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, 0, flags.epochs * len(starts))
    for epoch in range(flags.epochs):
        random.shuffle(train)
        for start in tqdm(starts, f"Epoch {epoch + 1}", mininterval=30):
            batch = sorted(train[start : start + 8], key=lambda pair: len(pair[0]))
            tokens = encode([text for _, text in batch]).attention_mask.sum()
            for some in filter(None, (batch[:6], batch[6:])):  # the same gradient, with half the padding
                graphs, texts = (encode(list(side)) for side in zip(*some, strict=True))
                labels = texts.input_ids.masked_fill(texts.attention_mask == 0, -100)
                with torch.autocast(device, torch.bfloat16):
                    loss = model(**graphs, labels=labels).loss
                (loss * texts.attention_mask.sum() / tokens).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    model.save_pretrained(Path(flags.out).with_name("model"))

    order, outputs = sorted(range(len(dev)), key=lambda i: len(dev[i])), {}
    for some in (order[start : start + 8] for start in range(0, len(order), 8)):
        ids = model.eval().generate(**encode([dev[i] for i in some]), num_beams=5, max_new_tokens=256)
        texts = tokenizer.batch_decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        outputs |= dict(zip(some, texts, strict=True))
    Path(flags.out).write_text("".join(outputs[i] + "\n" for i in range(len(dev))), encoding="utf-8")


if __name__ == "__main__":
    main()
