"""A tree as linked words that rules can change, with the spellings of other treebanks made uniform."""

import html
import re
from dataclasses import dataclass, field

from graph2text.graphs.trees import Tree, Word, features_of, joined_features
from graph2text.text.edits import fold

# Relations of UD 1 and of spaCy, by their names in UD 2.
RELATIONS = {
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "agent": "obl:agent",
    "neg": "advmod",
    "poss": "nmod:poss",
    "det:poss": "nmod:poss",
    "relcl": "acl:relcl",
}
MARKS = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
ENTITY = re.compile("&(?:quot|amp|apos|lt|gt);")
CLITICS = {"n't": "not", "ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'ve": "have"}
CLITICS |= {"'m": "be", "'re": "be"}


class UnrealizableFeature(Exception):
    """A feature would change the sentence's meaning, and English has no way to express it there."""


@dataclass(eq=False)
class Token:
    given: Word  # as the output shows it
    lemma: str
    upos: str
    xpos: str
    features: dict[str, str]
    source: int = -1  # its place in the given tree, unless it was added
    head: "Token | None" = None
    children: list["Token"] = field(default_factory=list)
    form: str | None = None  # if a rule has settled it

    @property
    def relation(self) -> str:
        return RELATIONS.get(self.given.relation, self.given.relation)

    @property
    def base(self) -> str:
        return self.relation.partition(":")[0]

    @property
    def key(self) -> str:
        """The lemma, for looking it up."""
        return fold(self.lemma).replace("’", "'")

    def below(self, *relations: str) -> list["Token"]:
        """Its dependents with these relations, or with subtypes of them."""
        return [child for child in self.children if child.base in relations or child.relation in relations]

    def has(self, *lemmas: str) -> bool:
        return any(child.key in lemmas for child in self.children)

    def add(self, relation: str, lemma: str, upos: str, xpos: str, feats: str = "_") -> "Token":
        """Give it a new dependent."""
        child = _token(Word(relation, lemma, upos, xpos, feats, 0))
        child.head = self
        self.children.append(child)
        return child

    def refuse(self, feature: str, reason: str) -> UnrealizableFeature:
        cause = f"`{feature}` on `{self.given.lemma}` cannot be expressed, as {reason}"
        return UnrealizableFeature(f"{cause}; remove it, or add the words that say it")

    def word(self) -> Word:
        feats = joined_features(self.features)
        return self.given._replace(lemma=self.lemma, upos=self.upos, xpos=self.xpos, feats=feats)


def link(tree: Tree) -> list[Token]:
    """The roots. Of a word that was typed in two parts, only the one with the whole lemma is kept."""
    tokens, roots = [_token(word, i) for i, word in enumerate(tree.words)], []
    for token, head in zip(tokens, tree.heads, strict=True):
        if head < 0:
            roots.append(token)
        else:
            token.head = tokens[head]
            tokens[head].children.append(token)
    for token in tokens:
        if "Typo=Yes" in token.given.feats:
            parts = [part for part in token.below("goeswith") if not part.children and _is_part(part, token)]
            token.children = [child for child in token.children if child not in parts]
    return roots


def walk(roots: list[Token]) -> list[Token]:
    """Depth first, each head before its dependents."""
    order, stack = [], roots[::-1]
    while stack:
        order.append(stack.pop())
        stack += reversed(order[-1].children)
    return order


def _is_part(part: Token, whole: Token) -> bool:
    return len(part.key) < len(whole.key) and part.key[:2] in whole.key[1:]


def _token(word: Word, source: int = -1) -> Token:
    features = features_of(word.feats)
    features.pop("Typo", None)  # the text is to be right
    token = Token(word, word.lemma, word.upos, word.xpos, features, source)
    if ENTITY.fullmatch(word.lemma):
        token.lemma = html.unescape(word.lemma)
    elif word.is_mark:
        token.lemma = MARKS.get(word.lemma.upper(), word.lemma)
    elif word.upos in ("AUX", "VERB", "PART", "ADV") and token.key in CLITICS:
        token.form = token.lemma if token.key == "n't" else None
        token.lemma = CLITICS[token.key]
    return token
