"""A tree model's inflection accuracy, given the true order. Case is ignored.

Usage: python benchmarks/inflection.py MODEL TREEBANK
"""

import sys

import torch

from graph2text.api.loading import LoadedModel
from graph2text.formats import read_items
from graph2text.graphs.trees import unordered
from graph2text.tree.batch import Trees
from graph2text.tree.inflection import inflect
from graph2text.tree.items import encode_tree


@torch.inference_mode()
def main(folder: str, treebank: str) -> None:
    loaded = LoadedModel.open([folder])
    model, lexicon = loaded.networks[0], loaded.codec.lexicon
    graphs = [example.graph for example in read_items([treebank])]
    right: dict[str, list[bool]] = {
        "all words": [],
        "form differs from lemma": [],
        "not in the form table": [],
    }
    for start in range(0, len(graphs), 32):
        batch = graphs[start : start + 32]
        forest, sources = zip(*map(unordered, batch), strict=True)
        orders = [sorted(range(len(nodes)), key=nodes.__getitem__) for nodes in sources]
        trees = Trees([encode_tree(tree, lexicon) for tree in forest], model.device)
        outputs = inflect(model, lexicon, *model.encode(trees), trees, forest, orders)
        for graph, tree, order, output in zip(batch, forest, orders, outputs, strict=True):
            for node, word, ours in zip(graph.nodes, order, output.nodes, strict=True):
                form = node.attributes["form"].lower()
                groups = True, form != node.label.lower(), not lexicon.known_forms(tree.words[word])
                for results, belongs in zip(right.values(), groups, strict=True):
                    results += [ours.attributes["form"].lower() == form] * belongs
    for name, results in right.items():
        print(f"{name:<25}{100 * sum(results) / max(len(results), 1):6.2f}% of {len(results):,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
