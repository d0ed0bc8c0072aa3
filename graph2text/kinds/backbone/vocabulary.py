"""A pretrained model's vocabulary under our ids: special pieces, slots, its other pieces, then what we add.

T5 cannot spell every character. A graph's word that it can spell without its accents is read and
written so, and then gets them back. Any other run of such characters in a graph borrows a slot, one
of T5's sentinels, and so does a whole label in another script. All of these survive even if training
never met them. The characters that only the training texts have become new pieces.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from graph2text.core.errors import UserError, missing_extra
from graph2text.corpus.vocabulary import FIRST_SLOT, SPECIAL, START, UNKNOWN
from graph2text.graphs.anonymize import SLOTS

THEIR_SPECIAL = ["<unk>", "<pad>", "</s>", "<extra_id_99>", *(f"<extra_id_{i}>" for i in range(len(SLOTS)))]
WORD = re.compile(r"[\w\u0300-\u036f]+")
LATIN = re.compile("[A-Za-z]")
STROKED = str.maketrans("łŁøØđĐħĦı", "lLoOdDhHi")  # Unicode does not take these apart
MARKER = re.compile(r"▁?<(extra_id_\d+|unused|0x[0-9A-F]{2})>")  # pieces that are no text
STAND_IN = "\U000f0000"  # a private character, which no vocabulary has


class BackboneVocabulary:
    """`words` are the added characters. Symbols come last and are not counted, as no text can have them."""

    def __init__(self, tokenizer: str, size: int, symbols: Sequence[str], words: Sequence[str]) -> None:
        try:
            from tokenizers import Tokenizer
        except ImportError:
            raise missing_extra("a model with a backbone", "pretrained") from None
        self.tokenizer, self.size = tokenizer, size
        self.symbols, self.words = list(symbols), list(words)
        plain: dict = {"added_tokens": [], "post_processor": None, "truncation": None, "padding": None}
        stored = json.loads(tokenizer)
        is_unigram = stored["model"].get("type", "Unigram") == "Unigram"  # T5's own file does not say
        if not is_unigram or "Metaspace" not in json.dumps(stored["pre_tokenizer"]):
            raise UserError("the backbone's tokeniser is not like T5's: its pieces are not SentencePiece's")
        stored["model"]["byte_fallback"] = False  # slots stand for the characters that it lacks
        self._tokenizer = Tokenizer.from_str(json.dumps(stored | plain))
        theirs = self._tokenizer.get_vocab() | {t["content"]: t["id"] for t in stored["added_tokens"]}
        special, names = [], {i: piece for piece, i in theirs.items()}
        for piece in THEIR_SPECIAL:
            row = theirs.get(f"▁{piece}", theirs.get(piece))  # mT5's sentinels start a word
            if row is None or row >= size:
                raise UserError(f"the backbone's tokeniser is not like T5's: it has no `{piece}`")
            special.append(row)
        self.rows = special + sorted(set(range(size)) - set(special))  # the backbone's id for each of ours
        self._ours = {row: i for i, row in enumerate(self.rows)}
        self.pieces = SPECIAL + [names.get(row, "<unused>") for row in self.rows[len(SPECIAL) :]]
        markers = (i for i, piece in enumerate(self.pieces) if MARKER.fullmatch(piece))
        self.unwritable = [UNKNOWN, START, FIRST_SLOT - 1, *markers]
        self.pieces += self.words + self.symbols
        self._ids = {character: i for i, character in enumerate(self.words, size)}
        self.symbol_ids = {symbol: i for i, symbol in enumerate(self.symbols, len(self))}
        # The piece before a word that is a gap.
        self.space = self._ours[self._tokenizer.encode(STAND_IN).ids[0]]
        self.lacks = cache(self._lacks)

    def __len__(self) -> int:
        return self.size + len(self.words)

    def _lacks(self, character: str) -> bool:
        """Return whether the tokeniser would lose or change it. A `<` might begin a special piece."""
        ids = self._tokenizer.encode(character).ids
        spelt = "".join(self.pieces[self._ours[i]] for i in ids).replace("▁", "")
        return character == "<" or (spelt != character and not character.isspace())

    def similar_pieces(self, added: str) -> list[int]:
        """The backbone's pieces for a symbol's words, or for a character without its accent."""
        plain = "".join(
            c for c in unicodedata.normalize("NFKD", added.strip(":") or added) if not self.lacks(c)
        )
        ids = self.encode_text(plain.replace("-", " ") if plain[1:] else plain)
        return [i for i in ids if self.pieces[i] != "▁"] or [UNKNOWN]

    def bare(self, word: str) -> str:
        """Without the accents that the backbone lacks, if it can then spell the word."""
        letters = (unicodedata.normalize("NFD", c.translate(STROKED)) if self.lacks(c) else c for c in word)
        bare = "".join(c for c in "".join(letters) if not unicodedata.combining(c))
        partly = 0 < sum(map(self.lacks, word)) < len(word)  # or "à" would claim every "a"
        return bare if partly and not any(map(self.lacks, bare)) else word

    def fillers(self, labels: str, only_names: bool, whole: Sequence[str] = ()) -> list[str]:
        """What a graph needs restored: `whole` labels, other gaps, and words that lose their accents."""
        words = {word: self.bare(word) for word in WORD.findall(labels)}
        spellings = Counter(words.values())  # a bare spelling must be one word's alone
        accented = [word for word, bare in words.items() if bare != word and spellings[bare] == 1]
        accented = [word for word in accented if word[0].isupper() or not only_names]
        return [*dict.fromkeys([*whole, *self.gaps(self.stripped(labels, accented))]), *accented][
            : len(SLOTS)
        ]

    def is_foreign(self, label: str) -> bool:
        """Whether it has no Latin letter, and some letter that the backbone cannot spell."""
        return not LATIN.search(label) and any(c.isalpha() and self.lacks(c) for c in self.bare(label))

    def stripped(self, text: str, fillers: Sequence[str]) -> str:
        return WORD.sub(lambda word: self.bare(word[0]) if word[0] in fillers else word[0], text)

    def gaps(self, text: str) -> list[str]:
        """Each run of characters that the backbone lacks."""
        return ["".join(run) for lacking, run in groupby(text, self.lacks) if lacking]

    def encode_text(self, text: str, fillers: Sequence[str] = ()) -> list[int]:
        text, fillers = self._masked(text, fillers)
        text = self.stripped(text, fillers) if fillers else text
        runs = groupby(" ".join(text.split()), self.lacks)
        masked = "".join(STAND_IN if lacking else "".join(run) for lacking, run in runs)
        ids, gaps = [], iter(self.gaps(text))
        for i in map(self._ours.__getitem__, self._tokenizer.encode(masked).ids):
            ids += self._spell(next(gaps, "?"), fillers) if i == UNKNOWN else [i]
        return ids

    def _masked(self, text: str, fillers: Sequence[str]) -> tuple[str, list[str]]:
        """Put one private character for each foreign label, since the backbone can spell parts of some."""
        masks = list(fillers)
        for i in sorted(range(len(fillers)), key=lambda i: -len(fillers[i])):
            if self.is_foreign(fillers[i]) and not all(map(self.lacks, fillers[i])):
                masks[i] = chr(ord(STAND_IN) + 1 + i)
                text = text.replace(fillers[i], masks[i])
        return text, masks

    def _spell(self, gap: str, fillers: Sequence[str]) -> list[int]:
        ids = []
        while gap:
            found = max((filler for filler in fillers if gap.startswith(filler)), key=len, default="")
            ids.append(FIRST_SLOT + fillers.index(found) if found else self._ids.get(gap[0], UNKNOWN))
            gap = gap[len(found) or 1 :]
        return ids

    def decode_text(self, ids: Sequence[int], fillers: Sequence[str]) -> str:
        filled = dict(enumerate(fillers, FIRST_SLOT))
        spelt = (self.pieces[i].replace("▁", " ") if i < self.size else self.pieces[i] for i in ids)
        text = " ".join("".join(filled.get(i, piece) for i, piece in zip(ids, spelt, strict=True)).split())
        accented = {self.bare(word): word for word in fillers}
        return WORD.sub(lambda word: accented.get(word[0], word[0]), text) if accented else text
