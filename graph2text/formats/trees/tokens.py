"""Dependency trees that are Python objects, written as CoNLL-U: `conllu`'s, spaCy's and Stanza's.

spaCy and Stanza are known by their attributes, so neither is imported.
"""

from typing import Any

from conllu.models import Metadata, Token, TokenList

from graph2text.core.errors import UserError
from graph2text.formats.trees.conll import COLUMNS


def is_tree(item: object) -> bool:
    return isinstance(item, TokenList) or _is_spacy(item) or hasattr(item, "words")


def _is_spacy(item: object) -> bool:
    """A Doc or a Span."""
    return hasattr(item, "sents") and hasattr(item, "vocab")


def as_conllu(tree: Any, place: str) -> str:
    if not isinstance(tree, TokenList):
        tree = _of_spacy(tree) if _is_spacy(tree) else _of_stanza(tree)
    ids = sorted(token["id"] for token in tree if isinstance(token["id"], int))
    if ids != list(range(1, len(ids) + 1)) and len(set(ids)) == len(ids):
        tree = _without_gaps(tree, ids, place)
    rows = [Token({column: token.get(column) for column in COLUMNS}) for token in tree]
    comments = Metadata({key: value for key, value in tree.metadata.items() if key != "global.columns"})
    return TokenList(rows, comments).serialize()


def _without_gaps(tree: TokenList, ids: list[int], place: str) -> TokenList:
    """What `TokenList.filter` leaves, numbered anew. Its `text` has the removed words, so it is dropped."""
    new = {0: 0} | {old: number for number, old in enumerate(ids, 1)}
    tokens = []
    for token in map(Token, tree):
        if isinstance(token["id"], int):
            if token.get("head") is not None and token["head"] not in new:
                cause = f"the head of `{token['form']}` is word {token['head']}, which is not in the tree"
                raise UserError(f"{cause}; remove its dependents too, or give them another head", place)
            last = token["id"]
            token.update(id=new[last], head=new.get(token.get("head", -1)), deps=None)
        else:
            first, mark, last = token["id"]
            if mark != "-" or not all(word in new for word in range(first, last + 1)):
                continue
            token["id"] = (new[first], mark, new[last])
        if last + 1 not in new and isinstance(token.get("misc"), dict):  # the word that it touched is gone
            token["misc"] = {key: value for key, value in token["misc"].items() if key != "SpaceAfter"}
        tokens.append(token)
    return TokenList(tokens, Metadata({key: value for key, value in tree.metadata.items() if key != "text"}))


def _of_spacy(words: Any) -> TokenList:
    """White space is a token in spaCy, and no word. A Span's root is the word whose head lies outside it."""
    kept = [word for word in words if word.text.strip()]
    ids = {word.i: number for number, word in enumerate(kept, 1)}
    tokens = []
    for word in kept:
        head = word.head
        while not head.text.strip() and head.head.i != head.i:
            head = head.head
        number = 0 if head.i == word.i else ids.get(head.i, 0)
        touches = not word.whitespace_ and word.i + 1 in ids
        tokens.append(
            Token(
                id=ids[word.i],
                form=word.text,
                lemma=word.lemma_ or None,
                upos=word.pos_ or None,
                xpos=word.tag_ or None,
                feats=str(word.morph) or None,
                head=number if word.dep_ else None,
                deprel=word.dep_ if number else "root",
                misc={"SpaceAfter": "No"} if touches else None,
            )
        )
    return TokenList(tokens, Metadata(text=" ".join(words.text.split())))


def _of_stanza(sentence: Any) -> TokenList:
    words = {}
    for word in sentence.words:
        cells = {column: getattr(word, column, None) for column in COLUMNS if column not in ("deps", "misc")}
        words[word.id] = Token(cells, form=word.text)
    ranges, tokens = {}, getattr(sentence, "tokens", [])
    for token in tokens:  # a token is one word, or a contraction of several
        first, last = token.words[0].id, token.words[-1].id
        touches = getattr(token, "spaces_after", " ") == "" and token is not tokens[-1]
        misc = {"SpaceAfter": "No"} if touches else None
        if first != last:
            ranges[first] = Token(id=(first, "-", last), form=token.text, misc=misc)
        elif first in words:
            words[first]["misc"] = misc
    rows = [row for number, word in words.items() for row in (ranges.get(number), word) if row]
    text = " ".join((getattr(sentence, "text", None) or "").split())
    return TokenList(rows, Metadata(text=text) if text else Metadata())
