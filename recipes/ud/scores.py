"""Score realised sentences against their treebanks: BLEU, misplaced marks and irregular forms.

Usage: python -m recipes.ud.scores OUTPUT.conllu TREEBANK [OUTPUT.conllu TREEBANK]...

OUTPUT is what `g2t decode --out-format conllu` wrote. BLEU is cased, of the readable text.
A mark is misplaced if it is at the wrong edge or beside another, where the reference has no such fault.
A past, a participle or a plural is irregular if the treebank's form is not what the regular rule gives.
"""

import re
import sys
from collections import Counter

import sacrebleu

from graph2text.core.example import Example
from graph2text.english.inflection import regular_form
from graph2text.formats import read_items
from graph2text.graphs.trees import features_of

# In words joined by spaces. This does not share the search's rules, so that it can find their faults.
MISPLACED = re.compile(
    r"""^(?:["“'‘] )?[,;:.!?)\]](?: |$)| [,;(\[](?: ["”'’])?$"""
    r"""| [,;:–—-](?: ["“”'‘’])? [,;:.!?)\]–—-](?= |$)| [.!?(\[] [,;:](?= |$)| [(\[] [)\]]"""
)


def tokens(example: Example) -> str:
    return " ".join(node.attributes["form"] for node in example.graph.nodes)


def inflected(example: Example) -> Counter[tuple[str, str, str]]:
    """The lemma, Penn tag and form of each past, past participle and plural noun, but for typos."""
    found = Counter[tuple[str, str, str]]()
    for node in example.graph.nodes:
        upos, features = node.attributes.get("upos"), features_of(node.attributes.get("feats", ""))
        lemma, form = node.label.lower(), node.attributes["form"].lower()
        if features.keys() & {"Typo", "Abbr"} or not (lemma + form).isalpha():
            continue
        if upos == "VERB" and features.get("Tense") == "Past":
            found[lemma, "VBD" if features.get("VerbForm") == "Fin" else "VBN", form] += 1
        elif upos == "NOUN" and features.get("Number") == "Plur":
            found[lemma, "NNS", form] += 1
    return found


def score(output: str, treebank: str) -> tuple[float, Counter[str], Counter[str]]:
    pairs = [
        (ours, theirs)
        for ours, theirs in zip(read_items([output]), read_items([treebank]), strict=True)
        if ours and theirs
    ]
    counts, wrong = Counter(sentences=len(pairs)), Counter[str]()
    for ours, theirs in pairs:
        counts["misplaced"] += bool(MISPLACED.search(tokens(ours)) and not MISPLACED.search(tokens(theirs)))
        missed = inflected(theirs) - inflected(ours)
        for (lemma, tag, form), count in inflected(theirs).items():
            if form != regular_form(lemma, tag):
                counts["irregular"] += count
                wrong[f"{form} ({lemma} {tag})"] += missed[lemma, tag, form]
    texts, references = zip(*((ours.texts[0], theirs.texts[0]) for ours, theirs in pairs), strict=True)
    return sacrebleu.corpus_bleu(texts, [references], force=True).score, counts, +wrong


def main(files: list[str]) -> None:
    for output, treebank in zip(files[::2], files[1::2], strict=True):
        bleu, counts, wrong = score(output, treebank)
        print(f"{treebank}\n  BLEU {bleu:.2f}")
        print(f"  misplaced marks in {counts['misplaced']} of {counts['sentences']} sentences")
        print(f"  wrong irregular forms: {wrong.total()} of {counts['irregular']}", *wrong, sep="; ")


if __name__ == "__main__":
    if len(sys.argv) < 3 or len(sys.argv) % 2 == 0:
        sys.exit(__doc__)
    main(sys.argv[1:])
