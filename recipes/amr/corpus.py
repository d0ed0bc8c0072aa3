"""Build the training and dev data of the ready model `en-amr`.

    python -m recipes.amr.corpus CORPORA OUT

train.jsonl has differently augmented copies of the graphs, synthetic minimal pairs, and synthetic pairs for
each construction. gold.jsonl, for the end of training, has new copies with no parser-made graph. Some copies
state `:tense past|present|future` or `:number singular|plural`; no dev graph is given either.

The references of the three dev sets lose their markup, and Little Prince's are detokenised. No word or
punctuation mark is added or removed. dev.jsonl is for validation, so its texts are cleaned as those of
train.jsonl are, and half of its graphs are shuffled.
"""

import argparse
import gc
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import graph2text
from graph2text.core.example import Example, Graph, Node
from graph2text.english import dates, numerals
from graph2text.formats.datasets.jsonl import dumps
from recipes.amr import augment, constructions
from recipes.amr import edits as amr_edits
from recipes.amr import grammar as amr_grammar
from recipes.amr import templates as amr_templates
from recipes.amr import text as amr_text

# How many copies each graph gets, on average. The `silver` corpora are parser output.
COPIES = {
    "little-prince": 1.5,
    "bio": 1.5,
    "massive": 1.5,
    "bio-2015": 1.3,
    "wiser-dialogue": 1,
    "qald9": 0.7,
    "scout": 0.5,
    "para-silver": 1,
    "sts-silver": 0.7,
    "sick-silver": 0.2,
}
DEV_SETS = ("little-prince", "massive", "bio")
TOKENIZED = ("little-prince", "bio-2015", "wiser-dialogue")
UNCASED = ("massive", "scout", "wiser-dialogue", "qald9")
TEMPLATE_ITEMS, CONSTRUCTION_ITEMS = 1500, 8000
NEGATION_WEIGHT = 1.5  # of a graph that has a negation
# The shares of the copies that get each change, where it is possible.
SHUFFLED, NEW_NAMES, NEW_NUMBERS, NEGATED, FUTURE, WITH_FEATURES = 0.6, 0.5, 0.5, 0.12, 0.1, 0.3

NEGATIVE_WORD = re.compile(r"\b(?:no|not|never|cannot|without|nobody|nothing|none|neither)\b|n't\b")
TITLES = {"mr", "mrs", "ms", "dr", *(month.lower()[:3] for month in dates.MONTHS)}


def plain(graph: Graph) -> Graph:
    """Without alignments, which would betray the sentence's order, and wiki links, which a swap belies."""
    nodes = [Node(n.label, {"constant": True} if n.attributes.get("constant") else {}) for n in graph.nodes]
    links = {e.target for e in graph.edges if e.label == "wiki" and nodes[e.target].attributes}
    return replace(graph, nodes=nodes).without(links)


def reference(corpus: str, text: str) -> str:
    text = amr_text.without_markup(text)
    return amr_text.detokenize(text) if corpus in TOKENIZED else text


def target(corpus: str, example: Example, cases: Mapping[str, str]) -> str:
    text = reference(corpus, example.texts[0])
    if corpus in UNCASED:
        names = [n.text for n in augment.names(example.graph) if n.concept not in ("currency", "food-dish")]
        text = amr_text.truecase(text, names, cases)
    return amr_text.ordinary(text)


def key(text: str) -> str:
    """What two copies of a sentence share, however each is marked up, cased and tokenised."""
    return re.sub(r"[\W_]", "", amr_text.without_markup(text).lower())


def is_sentence(text: str) -> bool:
    """Not a headline, a fragment or a text with broken characters."""
    return bool(re.fullmatch(r"""["A-Z][ -~]*[.?!]"?""", text)) and text.count('"') % 2 == 0


def is_caption(text: str) -> bool:
    """Roughly: `A bird eating seeds`, with no finite verb, or the contrived `Seeds are being eaten by it`."""
    if re.search(r"\bbeing \w+ .*\bby\b", text):
        return True
    finite = re.search(r"\b(?:is|are|was|were|has|have)\b", text)
    return not finite and bool(
        re.match(r"(?:An?|The|Two|Three)(?: [a-z]*[a-rt-z]| [a-z]+s(?= \w+ing))*? \w+ing\b", text)
    )


def is_faithful(graph: Graph, text: str) -> bool:
    """Whether a parser's graph and its sentence agree in negations, names, numbers and most words."""
    lower = text.lower()
    if len(NEGATIVE_WORD.findall(lower)) != augment.negations(graph):
        return False
    names = list(augment.names(graph))
    if any(name.concept != "country" and key(name.text) not in key(text) for name in names):
        return False
    said = [node.label.lower() for node in graph.nodes]
    for edge in graph.edges:
        label = graph.nodes[edge.target].label
        if numerals.NUMBER.fullmatch(label) and edge.label != "month" and label not in ("0", "1", "-1"):
            spellings = numerals.number(label)
            if not any(spelling in lower for spelling in spellings):
                return False
            said += spellings
    labels = " ".join(said)
    if any(digits not in labels for digits in re.findall(r"[1-9][0-9]*", text)):
        return False
    words = amr_text.WORD.findall(text)
    capitals = [word.lower()[:3] for word in words[1:] if word[0].isupper()]
    unexplained = {start for start in capitals if start not in labels} - TITLES - {"the", "i"}
    if len(unexplained) > sum(name.concept == "country" for name in names):  # `French` for France
        return False
    long_words = [word.lower() for word in words if len(word) > 5]
    return sum(word[:3] not in labels for word in long_words) <= 1 + len(long_words) // 8


def training_pairs(
    corpora: Mapping[str, list[Example]], dev: Sequence[Example], cases: Mapping[str, str]
) -> dict[str, list[Example]]:
    """Each corpus with clean texts, less dev sentences, repeated sentences and unfaithful parses."""
    seen = {key(example.texts[0]) for example in dev}
    dev_ids = {example.id for example in dev if not example.id.isdigit()}
    kept: dict[str, list[Example]] = {corpus: [] for corpus in corpora}
    for corpus, examples in corpora.items():
        for example in examples:
            original = example.texts[0] if example.texts else ""
            sentence = key(original)
            if len(sentence) < 2 or sentence in seen or example.id in dev_ids:
                continue
            if corpus in ("para-silver", "sts-silver") and not is_sentence(original):
                continue
            if corpus in ("sts-silver", "sick-silver") and is_caption(original):
                continue
            if corpus.endswith("silver") and not is_faithful(example.graph, original):
                continue
            seen.add(sentence)
            text = target(corpus, example, cases)
            kept[corpus].append(Example(f"{corpus}.{example.id}", plain(example.graph), [text]))
    return kept


def copies(
    example: Example,
    count: int,
    names: Sequence[tuple[augment.Name, augment.Slot]],
    pools: Mapping[augment.Slot, Sequence[str]],
    forms: amr_grammar.Forms,
    random: Random,
) -> Iterator[Example]:
    """The first copy has the original's names, numbers, polarity and tense."""
    features = list(amr_grammar.features(example.graph, example.texts[0], forms))
    verb = _main_verb(example, features)
    timeless = len(example.texts[0].split()) <= 20 and all(e.label != "time" for e in example.graph.edges)
    for number in range(count):
        graph, text = example.graph, example.texts[0]
        attributes = []
        optional = features
        if number and verb and verb.negated and random.random() < NEGATED:
            text = verb.negated
            attributes.append((graph.root, "polarity", "-"))
        elif number and verb and verb.future and timeless and random.random() < FUTURE:
            text = verb.future
            attributes.append((graph.root, "tense", "future"))
            optional = [feature for feature in features if feature != verb]
        if random.random() < WITH_FEATURES:
            for feature in optional:
                if random.random() < (0.15 if feature.value == "singular" else 0.7):
                    attributes.append((feature.node, feature.role, feature.value))
        graph = augment.with_attributes(graph, attributes)
        if number and random.random() < NEW_NUMBERS:
            graph, text = augment.swap_numbers(graph, text, random)
        if number and names and random.random() < NEW_NAMES:
            graph, text = augment.swap_names(graph, text, names, pools, random)
        yield Example(f"{example.id}.{number}", graph, [augment.with_amounts_as_read(graph, text)])


def _main_verb(example: Example, features: Sequence[amr_grammar.Feature]) -> amr_grammar.Feature | None:
    """The tense of the root, if the sentence is a plain statement."""
    graph, text = example.graph, example.texts[0]
    if augment.negations(graph) or re.search(r'[?"]', text) or graph.nodes[graph.root].label == "say-01":
        return None
    return next((f for f in features if f.node == graph.root and f.role == "tense"), None)


def training_items(
    pairs: Mapping[str, list[Example]],
    forms: amr_grammar.Forms,
    times: float,
    synthetic: float,
    random: Random,
) -> list[Example]:
    """`times` scales the number of all items, and `synthetic` that of the synthetic ones again."""
    names = {
        corpus: [list(augment.replaceable_names(example.graph, example.texts[0])) for example in examples]
        for corpus, examples in pairs.items()
    }
    pools = augment.name_pools([name for corpus in names.values() for some in corpus for name in some])
    held_out = set(re.split("[ ,]", amr_edits.NAMES))
    pools = {
        slot: [name for name in pool if held_out.isdisjoint(name.split())] for slot, pool in pools.items()
    }
    items: list[Example] = []
    for corpus, examples in pairs.items():
        start = len(items)
        for example, found in zip(examples, names[corpus], strict=True):
            weight = times * COPIES[corpus] * (NEGATION_WEIGHT if augment.negations(example.graph) else 1)
            items += copies(example, int(weight + random.random()), found, pools, forms, random)
        print(f"{corpus}: {len(examples)} graphs, {len(items) - start} items", flush=True)
    people = [name for name in pools[augment.Slot("person", "")] if re.fullmatch(r"[A-Z][A-Za-z ]+", name)]
    templates = islice(amr_templates.minimal_pairs(random, people), round(times * TEMPLATE_ITEMS * synthetic))
    items += [Example(f"template.{i}", graph, [text]) for i, (graph, text) in enumerate(templates)]
    drawn = islice(constructions.pairs(random), round(times * CONSTRUCTION_ITEMS * synthetic))
    items += [Example(f"construction.{i}", graph, [text]) for i, (graph, text) in enumerate(drawn)]
    random.shuffle(items)
    return items


def shuffled(examples: Iterable[Example], share: float, random: Random) -> Iterator[Example]:
    for example in examples:
        if random.random() < share:
            example = replace(example, graph=augment.shuffle_roles(example.graph, random))
        yield example


def write(path: Path, examples: Iterable[Example]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{dumps(example)}\n" for example in examples)


def write_dev(out: Path, dev: Mapping[str, list[Example]], cases: Mapping[str, str]) -> None:
    random, validation = Random(1), []
    for corpus in DEV_SETS:
        examples = [Example(e.id, e.graph, [reference(corpus, e.texts[0])]) for e in dev[corpus]]
        write(out / f"{corpus}.jsonl", examples)
        write(out / f"{corpus}-shuffled.jsonl", shuffled(examples, 1, random))
        validation += [
            Example(e.id, e.graph, [target(corpus, e, cases)]) for e in random.sample(dev[corpus], 100)
        ]
    write(out / "dev.jsonl", shuffled(validation, 0.5, random))
    write(out / "edits.jsonl", amr_edits.edit_pairs(Random(2)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path, help="the folder that holds amr/ and ud/")
    parser.add_argument("out", type=Path)
    parser.add_argument("--times", type=float, default=1, help="this many times as many training items")
    arguments = parser.parse_args()
    gc.disable()  # millions of small objects, none in a cycle

    amr = arguments.corpora / "amr"
    corpora = {corpus: graph2text.read(amr / corpus / "train.amr.gz") for corpus in COPIES}
    dev = {corpus: graph2text.read(amr / corpus / "dev.amr.gz") for corpus in (*DEV_SETS, "sick-silver")}
    forms, sentences = amr_grammar.read_treebank(arguments.corpora / "ud/en_ewt_2.16/train.conllu.gz")
    cases = amr_text.usual_cases(sentences + [example.texts[0] for example in corpora["para-silver"]])
    arguments.out.mkdir(parents=True, exist_ok=True)
    write_dev(arguments.out, dev, cases)

    pairs = training_pairs(corpora, [example for examples in dev.values() for example in examples], cases)
    items = training_items(pairs, forms, arguments.times, 1, Random(3))
    gold = {corpus: examples for corpus, examples in pairs.items() if not corpus.endswith("silver")}
    last = training_items(gold, forms, arguments.times / 3, 0.5, Random(5))
    write(arguments.out / "gold.jsonl", shuffled(last, SHUFFLED, Random(6)))
    write(arguments.out / "train.jsonl", shuffled(items, SHUFFLED, Random(4)))
    roles = Counter(role for item in items for role in {edge.label for edge in item.graph.edges})
    length = sum(len(item.texts[0].split()) for item in items) / len(items)
    print(f"{len(items)} items, of {length:.1f} words on average")
    print(", ".join(f"{roles[role]} with :{role}" for role in ("polarity", "tense", "number")))


if __name__ == "__main__":
    main()
