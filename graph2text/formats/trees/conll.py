"""The table under CoNLL-U and the surface-realisation task's files: blocks of rows, checked to be trees.

Parsing with the `conllu` package makes reading over twice as slow (see benchmarks/libraries.py), so rows
are split here. The tests compare the result with that package's.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from graph2text.core.errors import UserError
from graph2text.core.example import find_cycle
from graph2text.formats.files import limits
from graph2text.formats.files.lines import Lines

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")  # a word, a range of words or an empty node
HEAD = re.compile("[0-9]{1,9}")
QUOTED = re.compile(r'(?<![^\t])"([^"\t]*(?:""[^"\t]*)*)"(?![^\t])')  # a whole cell


class Row(NamedTuple):
    line: int
    id: str
    form: str = "_"
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = "_"
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"


@dataclass
class Block:
    comments: dict[str, str] = field(default_factory=dict)
    words: list[Row] = field(default_factory=list)  # by id, from 1 with none missing
    tokens: list[tuple[int, int, Row]] = field(default_factory=list)  # multiword: first and last index
    heads: list[int] = field(default_factory=list)  # indices into `words`, or -1


def read_blocks(lines: Lines, path: str) -> Iterator[Block | UserError]:
    columns: tuple[str, ...] = COLUMNS
    for group, separated in _groups(lines, path):
        rows, comments = [], []
        for number, line in group:
            if line.lstrip().startswith("#"):
                comments.append(line.lstrip()[1:].partition("="))
            else:
                rows.append((number, line))
        block = Block({key.strip(): value.strip() for key, equals, value in comments if equals})
        if "global.columns" in block.comments:
            columns = tuple(block.comments.pop("global.columns").lower().split())
            if missing := [name.upper() for name in ("id", "head") if name not in columns]:
                raise UserError(f"`global.columns` lacks {missing[0]}, which a tree needs", path, group[0][0])
        if not rows:
            continue
        try:
            if not separated:
                cause = "the ids start again at 1 with no blank line before; put one between the sentences"
                raise UserError(cause, path, rows[0][0])
            if len(rows) > 2 * limits.NODES:  # with room for multiword tokens
                raise UserError(limits.too_many("nodes", limits.NODES), path, rows[0][0])
            _require_layout(rows, columns, path)
            _fill(block, [_row(line, columns, path, number) for number, line in rows], path)
        except UserError as error:
            yield error
        else:
            yield block


def _groups(lines: Lines, path: str) -> Iterator[tuple[list[tuple[int, str]], bool]]:
    """Each sentence's lines, and whether a blank line set it off from the one before.

    A spreadsheet is known by the tabs with which it pads comments and blank lines. It also quotes cells.
    """
    group: list[tuple[int, str]] = []
    separated, begun, broken, padded, size = True, False, False, False, 0
    for number, line in chain(lines, [(0, "")]):
        padded = padded or line.endswith("\t" * 5)
        blank, first = not line.strip() and not (broken and "\t" in line), line.partition("\t")[0].strip()
        if blank or (begun and (first == "1" or first.startswith("1-"))):
            end = len(group)
            while not blank and group[end - 1][1].lstrip().startswith(("#", '"#')) and end > 1:
                end -= 1  # these comments are the next sentence's
            if group:
                yield [(n, _unquoted(row)) for n, row in group[:end]] if padded else group[:end], separated
            group, separated, begun, broken, size = group[end:], blank, False, False, 0
        if not blank:
            group.append((number, line))
            limits.check_size(size := size + len(line) + 1, path, group[0][0])
            begun = begun or first == "1"
            # A word that is a line break continues on the next line.
            broken = line.endswith("\t") and line.count("\t") == 1


def _require_layout(rows: list[tuple[int, str]], columns: tuple[str, ...], path: str) -> None:
    count = rows[0][1].count("\t") + 1
    if count == len(columns) or count < 3 or len(rows) == 1:
        return
    if all(line.count("\t") + 1 == count and not line.endswith("\t") for _, line in rows):
        cause = f"every row has {count} columns instead of {len(columns)}, so this is another CoNLL layout"
        raise UserError(f"{cause}; CoNLL-U is needed, which most parsers can write", path, rows[0][0])


def _unquoted(line: str) -> str:
    return QUOTED.sub(lambda cell: cell[1].replace('""', '"') or cell[0], line)


def _row(line: str, columns: tuple[str, ...], path: str, number: int) -> Row:
    cells = line.split("\t")
    while len(cells) > len(columns) and not cells[-1].strip():
        cells.pop()
    if len(cells) == 1 and len(line.split()) > 3:
        raise UserError("columns must be separated by tabs, and this line has only spaces", path, number)
    if len(cells) != len(columns):
        hint = "is a word a line break? Remove such words" if cells[1:] == [""] else "write `_` for no value"
        cut = ", or copy the file again if it is cut off" if len(cells) < len(columns) - 1 else ""
        cause = f"this row has {len(cells)} columns instead of {len(columns)}; {hint}{cut}"
        raise UserError(cause, path, number)
    if columns is COLUMNS:
        return Row(number, *[cell.strip() or "_" for cell in cells])
    named = {name: cell.strip() or "_" for name, cell in zip(columns, cells, strict=True) if name in COLUMNS}
    return Row(number, **named)


def _fill(block: Block, rows: list[Row], path: str) -> None:
    words: dict[int, Row] = {}
    for row in rows:
        if not (match := ID.fullmatch(row.id)):
            raise UserError(f"`{row.id}` is no id; expected one such as 3, 3-4 or 3.1", path, row.line)
        if match[2] == "-":
            block.tokens.append((int(match[1]) - 1, int(match[3]) - 1, row))
        elif not match[2] and words.setdefault(int(match[1]), row) is not row:
            raise UserError(f"there are two words with the id {row.id}; renumber them", path, row.line)
    if not words:
        raise UserError("this sentence has no words", path, rows[0].line)
    if all(row.head == "_" for row in words.values()):
        cause = "no word has a head, so this sentence has not been parsed; run a dependency parser on it"
        raise UserError(cause, path, rows[0].line)
    size = "a sentence of 1 word" if len(words) == 1 else f"a sentence of {len(words)} words"
    for expected, (found, row) in enumerate(sorted(words.items()), 1):
        if found != expected:
            raise UserError(f"expected word {expected}, not {found}; ids count up from 1", path, row.line)
        if not HEAD.fullmatch(row.head):
            cause = f"the head of word {found} is `{row.head}`; it must be a word's id, or 0 for the root"
            raise UserError(cause, path, row.line)
        block.words.append(row)
        block.heads.append(int(row.head) - 1)
    for row, head in zip(block.words, block.heads, strict=True):
        if head >= len(words):
            raise UserError(f"head {head + 1} does not exist in {size}", path, row.line)
    for first, last, row in block.tokens:
        if not 0 <= first <= last < len(words):
            raise UserError(f"the range {row.id} does not fit {size}", path, row.line)
    if cycle := sorted(find_cycle(block.heads)):
        *others, last_id = (str(i + 1) for i in cycle)
        cause = f"words {', '.join(others)} and {last_id} head each other"
        cause = cause if others else f"word {last_id} is its own head"
        raise UserError(
            f"{cause}; heads must lead to a root, whose head is 0", path, block.words[cycle[0]].line
        )
