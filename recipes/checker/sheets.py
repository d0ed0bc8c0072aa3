"""A few sentences of a language model's description of a wide row, with some of that row's facts."""

import re
from dataclasses import dataclass, field

from graph2text.graphs.facts import Triple
from graph2text.graphs.labels import read_property
from recipes.checker.drafts import (
    CONTRADICTED,
    NOT_STATED,
    OMITTED,
    STATED,
    WRONG,
    Draft,
    Told,
    capitalised,
    tag,
)
from recipes.checker.words import chosen, data_lines, listed, nearly, with_articles
from recipes.kg.values import Values

HAS = "has|features|offers|comes with|is equipped with|includes|boasts|sports|packs|provides".split("|")
LACKS = ["lacks {}", "does not have {}", "comes without {}", "does not offer {}", "doesn't include {}"]
OPPOSITES = {"true": "false", "TRUE": "false", "1": "0", "Y": "N"}
MOST_FACTS = 22


@dataclass
class SheetKind:
    """One section of `data/sheets.txt`, which explains the notation."""

    names: str
    nouns: list[str]
    variables: dict[str, str] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)
    flags: list[list[str]] = field(default_factory=list)
    phrases: list[tuple[str, str]] = field(default_factory=list)
    mixed: list[list[str]] = field(default_factory=list)


def read_sheets() -> list[SheetKind]:
    kinds = []
    for line in data_lines("sheets.txt"):
        word, rest = line.split(" ", 1)
        if word == "#":
            names, nouns = rest.split(" : ")
            kinds.append(SheetKind(names, nouns.split("|")))
        elif word.startswith("$"):
            kinds[-1].variables[word] = rest.removeprefix("= ")
        elif word in ("row", "flag"):
            (kinds[-1].rows if word == "row" else kinds[-1].flags).append(rest.split(" : "))
        elif word == "mix":
            kinds[-1].mixed += [rest.split(), rest.split()[::-1]]
        else:
            kinds[-1].phrases.append((word, rest))
    return kinds


class SheetWriter:
    def __init__(self, values: Values) -> None:
        self.kinds, self.values, self.rng = read_sheets(), values, values.rng

    def draft(self) -> Draft:
        rng = self.rng
        self.kind = kind = self.kinds[0] if rng.random() < 0.4 else rng.choice(self.kinds)
        self.variable = re.compile("|".join(map(re.escape, sorted(kind.variables, key=len, reverse=True))))
        self.truth: dict[str, str] = {}
        self.subject = self._draw(kind.names)
        self.facts: list[Told] = []
        self.rows: dict[
            int, tuple[int, set[str], bool]
        ] = {}  # by line: its fact, its variables, whether it has more
        self.said: dict[str, bool] = {}  # for each variable in the text, whether it is right
        self.absent: set[str] = set()  # variables that no further row may have
        self.listed: set[int] = set()  # the lines that `_listing` has used
        self.flags = rng.sample(kind.flags, len(kind.flags))
        self.phrases = rng.sample(kind.phrases, len(kind.phrases))
        self.error = rng.choice([0, 0, 0.1, 0.25])
        self.comments, self.praise = rng.choice([(0, 0), (0, 0), (0.3, 0), (0.4, 0.1), (0.6, 0.3)])
        self.key = rng.choice([0, 0, None])

        opens = rng.random() < 0.45
        sentences = [self._sentence(opens and i == 0) for i in range(rng.choice([1, 1, 2, 2, 3]))]
        if rng.random() < 0.3 and (listing := self._listing()):
            sentences = [*sentences, listing]
        if rng.random() < self.praise:
            closing = f"{self.values.draw('closing')} " * (rng.random() < 0.7)
            verdict = tag("p", self.values.draw("verdict"))
            sentences.append(f"{tag('u', closing)}{self._name(rng.random() < 0.6)} {verdict}")
        self._add_unsaid(rng.randint(2, MOST_FACTS))
        for fact, variables, has_more in self.rows.values():
            said = [self.said[name] for name in variables if name in self.said]
            if not all(said):
                self.facts[fact].status = CONTRADICTED
            elif said:
                self.facts[fact].status = STATED | OMITTED * (has_more or len(said) < len(variables))
        text = " ".join(capitalised(sentence.replace("‹u ›", "")) + "." for sentence in sentences)
        return Draft(with_articles(text), self.facts)

    def _draw(self, patterns: str) -> str:
        return self._filled(self.rng.choice(patterns.split("|")))

    def _filled(self, pattern: str) -> str:
        return re.sub(r"\{([\w-]+)\}", lambda slot: self.values.draw(slot[1]), pattern)

    def _value(self, name: str) -> str:
        if name not in self.truth:
            self.truth[name] = self._draw(self.kind.variables[name])
        return self.truth[name]

    def _shaped(self, pattern: str) -> str:
        """With its choices made, and its comments and praise tagged or left out."""
        rng = self.rng
        pattern = chosen(pattern, rng)
        while "[" in pattern:
            pattern = re.sub(r"\[([^\[\]]*)\]", lambda part: part[1] * (rng.random() < 0.55), pattern)
        pattern = re.sub(
            "<p>", lambda _: f"{tag('p', self.values.draw('gush'))} " * (rng.random() < self.praise), pattern
        )
        return re.sub("<c ([^>]*)>", lambda part: tag("c", part[1]) * (rng.random() < self.comments), pattern)

    def _fact(self, keys: str, value: str, status: int) -> int:
        key = keys.split("|")[0] if self.key == 0 else self.rng.choice(keys.split("|"))
        self.facts.append(Told(Triple(self.subject, read_property(key), value), status))
        return len(self.facts) - 1

    def _add_row(self, line: int, needed: str = "") -> None:
        keys, pattern = self.kind.rows[line]
        shape = self._shaped(pattern)
        while needed not in shape:
            shape = self._shaped(pattern)
        variables = set(self.variable.findall(shape))
        if line not in self.rows and line not in self.listed and variables.isdisjoint(self.absent):
            value = self.variable.sub(lambda name: self._value(name[0]), self._filled(shape))
            self.rows[line] = self._fact(keys, value, OMITTED), variables, "{" in shape or "," in shape

    def _add_unsaid(self, size: int) -> None:
        for line in self.rng.sample(range(len(self.kind.rows)), len(self.kind.rows)):
            if len(self.facts) >= size:
                break
            self._add_row(line)
            if self.flags and self.rng.random() < 0.25:
                keys, values, _ = self.flags.pop()
                self._fact(keys, self._flag_value(values, self.rng.random() < 0.5), OMITTED)

    def _flag_value(self, values: str, holds: bool) -> str:
        value = self.rng.choice(values.split("|"))
        value = value if holds else OPPOSITES.get(value, "No")
        return (
            {"Yes": "true", "No": "false", "TRUE": "true"}.get(value, value)
            if self.rng.random() < 0.85
            else value
        )

    def _say(self, name: str, is_false: bool) -> str:
        """The variable's value for the text. Its rows go in the graph. A false one is wrong or has none."""
        rng, truth = self.rng, self._value(name)
        is_new = all(name not in variables for _, variables, _ in self.rows.values())
        if is_false and is_new and rng.random() < 0.45:
            self.absent.add(name)
        elif is_new:
            lines = [
                i for i, (_, pattern) in enumerate(self.kind.rows) if name in self.variable.findall(pattern)
            ]
            for line in rng.sample(lines, rng.randint(1, len(lines))):
                self._add_row(line, name)
        facts = [fact for fact, variables, _ in self.rows.values() if name in variables]
        items = truth.split(", ")
        if not facts:
            self.absent.add(name)
            return tag("n", listed(items, rng))
        if len(items) > 2 and rng.random() < 0.2:
            items.pop(rng.randrange(len(items)))
            self.rows |= {line: (*row[:2], True) for line, row in self.rows.items() if row[0] in facts}
        wrong = self._wrong(name) if is_false else ""
        if wrong:
            items[rng.randrange(len(items))] = tag("w", wrong)
        self.said[name] = self.said.get(name, True) and not wrong
        words = listed(items, rng)
        return tag(
            "v",
            words.lower() if re.fullmatch("[A-Z][a-z]+(, .*|-core)", truth) and rng.random() < 0.5 else words,
            *facts,
        )

    def _wrong(self, name: str) -> str:
        """Another value than the variable's, or nothing if none was drawn."""
        rng, truth = self.rng, self._value(name)
        others = [other for one, other in self.kind.mixed if one == name]
        if others and rng.random() < 0.5:
            wrong = self._value(other := rng.choice(others))
            for line, (_, pattern) in enumerate(self.kind.rows):
                if other in self.variable.findall(pattern) and rng.random() < 0.8:
                    self._add_row(line, other)
        elif re.search(r"\d", truth) and rng.random() < 0.3:
            wrong = nearly(truth, self.values)
        else:
            wrong = self._draw(self.kind.variables[name])
        wrong = rng.choice(wrong.split(", "))
        return "" if wrong.lower() in truth.lower() else wrong

    def _phrase(self, pattern: str) -> str:
        shape = self._shaped(pattern)
        words = self.variable.sub(lambda name: self._say(name[0], self.rng.random() < self.error), shape)
        return tag("u", words) if "‹n " in words or "‹w " in words else words

    def _flag(self) -> tuple[str, bool]:
        """A feature, and whether the text says that the subject has it."""
        rng, (keys, values, phrases) = self.rng, self.flags.pop()
        words = self._shaped(rng.choice(re.split(r"\|(?![^(]*\))", phrases)))
        claimed, is_false = rng.random() < 0.8, rng.random() < 1.5 * self.error
        if not claimed:
            words = re.sub("‹c [^›]*›", "", words)
        if is_false and rng.random() < 0.4:
            return tag("n", words), claimed
        value = self._flag_value(values, claimed != is_false)
        fact = self._fact(keys, value, CONTRADICTED if is_false else STATED | OMITTED * (len(value) > 5))
        if is_false:
            self.facts[fact].mark = WRONG
            self.facts[fact].status = CONTRADICTED if len(value) <= 5 else NOT_STATED
        return tag("v", words, fact), claimed

    def _listing(self) -> str:
        """A sentence that lists parts of rows in their own words, or nothing."""
        rng, items = self.rng, []
        for line in rng.choices(range(len(self.kind.rows)), k=rng.randint(2, 5)):
            keys, pattern = self.kind.rows[line]
            is_used = line in self.rows or not self.said.keys().isdisjoint(self.variable.findall(pattern))
            if not is_used:
                self._add_row(line)
            if is_used or line not in self.rows:
                continue
            fact, variables, _ = self.rows.pop(line)
            self.absent |= variables  # so that no other row has them
            self.listed.add(line)
            value = self.facts[fact].triple.object
            parts = [part for part in re.split(r"[,;] | ?[()] ?", value) if part.strip()]
            words = rng.choice(parts)
            if words[0].isdigit() or rng.random() < 0.2:
                noun = re.sub(r"^[A-Z]\w+ (?=[A-Z])", "", rng.choice(keys.split("|"))).lower()
                items.append(rng.choice([f"a {noun} of {{}}", f"{{}} {noun}"]).format(tag("v", words, fact)))
            else:
                items.append(
                    tag("v", words.lower() if words.istitle() and rng.random() < 0.5 else words, fact)
                )
            self.facts[fact].status = STATED | OMITTED
        if items and rng.random() < 2 * self.error:
            items.insert(rng.randint(0, len(items)), tag("n", self.values.draw("jargon")))
        return f"{self.values.draw('listing')} {listed(items, rng)}" if items else ""

    def _name(self, by_name: bool) -> str:
        rng, name = self.rng, self.subject
        if by_name:
            short = name.partition(" ")[2] if name.count(" ") > 1 and rng.random() < 0.3 else name
            return (
                rng.choice(["the ", "the ", ""]) + short
                if self.kind.nouns[0] not in ("player", "city")
                else name
            )
        return rng.choice(
            ["it", "it", f"the {rng.choice(self.kind.nouns)}", f"this {rng.choice(self.kind.nouns)}"]
        )

    def _next(self, form: str) -> str:
        """A phrase of that form that the text does not have yet, or nothing."""
        phrase = next((phrase for phrase in self.phrases if phrase[0] == form), None)
        if phrase is None:
            return ""
        self.phrases.remove(phrase)
        return self._phrase(phrase[1])

    def _things(self) -> tuple[list[str], list[str]]:
        """What the subject is said to have, and to lack."""
        has, lacks = [], []
        for _ in range(self.rng.choice([1, 1, 2, 2, 3])):
            if self.flags and self.rng.random() < 0.3:
                words, claimed = self._flag()
                (has if claimed else lacks).append(words)
            elif words := self._next("has"):
                has.append(words)
        return has, lacks

    def _sentence(self, opens: bool) -> str:
        rng, name = self.rng, self._name(opens or self.rng.random() < 0.2)
        has, lacks = self._things() if rng.random() < 0.7 else ([], [])
        verbs = [
            words for _ in range(rng.choice([0, 0, 1] if has else [1, 1, 2])) if (words := self._next("does"))
        ]
        things = listed(has, rng) if has else ""
        start = ""
        if opens and not verbs and things and rng.random() < 0.2:
            start, without = (
                self.values.draw("intro").replace("@", name),
                "".join(f" but without {words}" for words in lacks),
            )
            return f"{start} a {rng.choice(self.kind.nouns)} with {things}{without}"
        if opens and rng.random() < 0.7:
            quality = f"{tag('p', self.values.draw('quality'))} " * (rng.random() < 2 * self.praise)
            verbs.insert(0, f"is a {quality}{rng.choice(self.kind.nouns)}{f' with {things}' * bool(things)}")
        elif things and verbs and rng.random() < 0.3:
            start = f"{rng.choice(['with', 'featuring', 'equipped with'])} {things}, "
        elif things:
            also = "also " * (not opens and rng.random() < 0.25)
            verbs.insert(rng.randint(0, len(verbs)), f"{also}{rng.choice(HAS)} {things}")
        if not verbs and not lacks:
            verbs.append(f"is a {rng.choice(self.kind.nouns)}")
        predicate = listed(verbs, rng) if verbs else ""
        if lacks:
            predicate += (
                f"{rng.choice([', but ', ' but ', ', although it ']) * bool(verbs)}{rng.choice(LACKS)}"
            )
            predicate = predicate.replace("{}", " or ".join(lacks))
        if not opens and not start and rng.random() < 0.15:
            start = f"{self.values.draw('link')} "
        return f"{start}{name} {predicate}"
