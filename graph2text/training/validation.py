"""The score by which training chooses its weights."""

from collections.abc import Sequence

from graph2text.core.example import Example
from graph2text.core.sentence import spell, spelt
from graph2text.evaluation import metrics
from graph2text.kinds.interface import Output


def dev_bleu(outputs: Sequence[Output], dev: Sequence[Example]) -> float:
    """Lower-cased. It is over word forms where both sides have them, and over characters if unspaced."""
    texts, references = [output.text for output in outputs], [example.texts for example in dev]
    tokenize = "char" if metrics.is_unspaced(references) else "13a"
    forms = [spelt(example.graph, "forms") for example in dev]
    if all(forms) and (sentences := [output.sentence for output in outputs if output.sentence]):
        texts, references, tokenize = [spell(sentence, "forms") for sentence in sentences], forms, "none"
    return metrics.score(texts, references, ["bleu"], lowercase=True, tokenize=tokenize)["bleu"]["score"]
