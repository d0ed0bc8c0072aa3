"""A row's clauses while they are being reworded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from graph2text.composing.clauses import Clause, ClauseMaker
from graph2text.composing.looks import Look
from graph2text.composing.merging import facts_of
from graph2text.composing.phrases import Gap, Phrase, Words, leading_words, without_words
from graph2text.english.headers import spelt_out
from graph2text.english.inflection import is_plural, split_at_head
from graph2text.english.verbs import Verb


class RowCell(NamedTuple):
    """A clause that tells of one value, in words that are ours to change."""

    clause: Clause
    fact: int
    header: str
    look: Look

    @property
    def is_neutral(self) -> bool:
        return bool(self.clause.noun) and leading_words(self.clause.complement) == ["listed", "as"]

    @property
    def value(self) -> Phrase:
        """What follows "its NOUN is". Empty for a clause of any other form."""
        complement = self.clause.complement
        if self.is_neutral:
            return without_words(complement, 2)
        return complement if self.clause.is_equation and not self.clause.is_denial else ()

    @property
    def noun(self) -> str:
        """What the clause calls the value, which may be fuller than the header."""
        is_named = self.clause.noun and not self.is_neutral
        return " ".join(leading_words(self.clause.noun)) if is_named else self.header

    @property
    def head(self) -> str:
        return split_at_head(self.noun)[1]

    def gap(self, style: str = "plain") -> Gap:
        return Gap(self.fact, style, (self.fact,), has_and=self.look.has_and, has_comma=self.look.has_comma)


class RowClauses:
    def __init__(self, maker: ClauseMaker, node: int, clauses: Sequence[Clause]) -> None:
        self.maker, self.facts, self.node, self.entity = maker, maker.facts, node, maker.entities[node]
        self.clauses = list(clauses)
        self.statement = clauses[0].statement
        self._untouched = [
            c for c in clauses if len(c.facts) == 1 and c.statement.is_plain and not c.is_users
        ]

    def cells(self) -> list[RowCell]:
        """Those that are yet to be reworded, in the order of the columns."""
        own = [(clause, self.facts[clause.facts[0]]) for clause in self._untouched if clause in self.clauses]
        return [RowCell(c, c.facts[0], spelt_out(fact.property.words), fact.look) for c, fact in own]

    def remove(self, cells: Sequence[RowCell]) -> None:
        gone = [cell.clause for cell in cells]
        self.clauses = [clause for clause in self.clauses if clause not in gone]

    def take(self, clause: Clause) -> Phrase:
        """Take a clause out, and return what follows its verb."""
        self.clauses.remove(clause)
        return clause.complement

    def say(self, cells: Sequence[RowCell], verb: str, complement: Phrase, topic: str = "") -> Clause:
        """Put one predicate in the place of these cells' clauses."""
        statement = cells[0].clause.statement
        wording = replace(statement.wording, topic=topic or statement.wording.topic, before=None, after=None)
        statement = replace(statement, wording=wording, sentence="")
        form = Verb(verb, self.maker.is_over(statement), is_auxiliary=verb == "be")
        clause = Clause(statement, facts_of([cell.clause for cell in cells]), form, complement)
        self.swap(cells[0].clause, clause)
        self.remove(cells[1:])
        return clause

    def equate(self, cells: Sequence[RowCell], noun: str, value: Phrase, topic: str = "") -> Clause:
        """Put "its NOUN is VALUE" in their place."""
        clause = self.say(cells, "be", value, topic)
        words = (Words(noun, clause.facts),)
        return self.swap(clause, replace(clause, noun=words, has_plural_noun=is_plural(noun)))

    def swap(self, old: Clause, new: Clause) -> Clause:
        self.clauses[self.clauses.index(old)] = new
        return new
