"""The sentences of the AMR corpora as ordinary English: cased, detokenised and free of markup."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

TAG = re.compile(r"</?[a-z][\w:-]*(?:\s[^<>]*)?/?>")
WORD = re.compile(r"[^\W_]+")
QUESTION = re.compile(
    r"(?:(?:hey|olly|alexa|so|and|but|ok|okay|well|oh|in|on|at|for|to|from|by|of)\W+)*"
    r"(?:what|whats|who|whom|whose|when|where|why|how|which|is|are|was|were|does|did|can|could|would|will|"
    r"should|has|(?:do|have) (?:you|i|we|they))\b",
    re.IGNORECASE,
)
APOSTROPHES = re.compile(
    r"\b(do|does|did|is|was|are|ca|wo|have|would|could)nt\b|\b(that|what|there|who)s\b|\b(i)m\b", re.I
)
SMALL_WORDS = {"of", "the", "and", "in", "on", "a", "to", "for", "de"}


def without_markup(text: str) -> str:
    """Tags go and what they enclose stays, so the text is what a reader of the article sees."""
    text = re.sub(r" ?@([-/:])@ ?", r"\1", text).replace(" @-", "-").replace(" -@ ", "-")
    text = text.replace(" @<", "<").replace(">@ ", ">")
    return " ".join(TAG.sub("", text).split())


def detokenize(text: str) -> str:
    """Only spaces change. Quotation marks are left to `ordinary`, as a sentence may have half a pair."""
    text = text.replace("- -", "--")
    text = re.sub(r"(?<=[A-Za-z]) - (?=[A-Za-z])", "-", text)
    text = re.sub(r" (n't|'s|'m|'ve|'re|'ll|'d)\b| ' (s|t|m|ve|re|ll|d)\b", _clitic, text)
    text = re.sub(r"(?<!\S)' ([^']+?) '(?!\w)", r"'\1'", text)
    text = re.sub(r"(?<=s) '(?= )", "'", text)
    return close_up(text)


def close_up(text: str) -> str:
    """No space before punctuation or inside brackets."""
    return re.sub(r" (?=[,;:?!)\]%]|\.(?!\d))|(?<=[(\[$]) ", "", text)


def _clitic(match: re.Match[str]) -> str:
    return match[1] or f"'{match[2]}"


def ordinary(text: str) -> str:
    """With paired quotation marks, a capital at the start, and a stop or question mark at the end."""
    text = _pair_quotes(close_up(text.replace("“", '"').replace("”", '"').replace("’", "'")))
    text = re.sub(r"^[-\s]+|[-,;:\s]+$", "", text)
    if not re.search(r"""[.?!]['")]*$""", text):
        text += "?" if QUESTION.match(text) else "."
    # A word such as `siRNA` or `p53` keeps its case.
    return re.sub(r"""^["']?[a-z]+(?=['\s,.?!])""", lambda match: match[0].title(), text)


def _pair_quotes(text: str) -> str:
    if text.count('"') % 2:
        opens = text.startswith('"') or re.match(r'[^"]*(:|said,) "', text)
        text = f'{text}"' if opens else f'"{text}'
    text = re.sub(r'"\s*([^"]*?)\s*"', r'"\1"', text)
    return re.sub(r'^"([^"]*)"$', r"\1", text)


def usual_cases(sentences: Iterable[str]) -> dict[str, str]:
    """The words that nearly always have a capital inside a sentence, and their usual spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word in WORD.findall(sentence)[1:]:
            spellings[word.lower()][word] += 1
    return {
        word: counts.most_common(1)[0][0]
        for word, counts in spellings.items()
        if len(word) > 1 and counts.total() >= 3 and counts[word] < 0.1 * counts.total()
    }


def truecase(text: str, names: Iterable[str], cases: Mapping[str, str]) -> str:
    """Restore the capitals and apostrophes that transcribed speech lacks."""

    def in_name(match: re.Match[str]) -> str:
        word = match[0]
        if word in ("us", "usa", "uk"):
            return word.upper()
        if not word.islower() or word == "s" or (match.start() and word in SMALL_WORDS):
            return word
        return cases.get(word, word.capitalize())

    for name in names:
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", lambda m: WORD.sub(in_name, m[0]), text, flags=re.I)
    text = APOSTROPHES.sub(lambda match: f"{match[0][:-1]}'{match[0][-1]}", text)
    text = re.sub(r"(?<![\w'])[a-z]+\b(?!'t)", lambda match: cases.get(match[0], match[0]), text)
    return re.sub(r"\bi\b(?!\.\w)|(?<!\S)[a-z](?=\.(?: |$))", lambda match: match[0].upper(), text)
