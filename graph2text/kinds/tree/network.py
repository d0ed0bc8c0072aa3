"""The tree model: one encoder, and over it the stages that tag, lift, order, fill and inflect."""

import torch
from torch import Tensor, nn

from graph2text.kinds.tree.batch import Sentences, TreeBatch, Trees
from graph2text.kinds.tree.codec import TreeCodec
from graph2text.kinds.tree.context import Context
from graph2text.kinds.tree.du_black import AttributeEmbedding, GraphAttentionEncoder, Speller
from graph2text.kinds.tree.filler import Filler
from graph2text.kinds.tree.lexicon import COLUMNS, Lexicon
from graph2text.kinds.tree.lifting import MAX_LIFTS
from graph2text.kinds.tree.pointer import FamilyPointer
from graph2text.kinds.tree.pretrained import Bert, WordVectors
from graph2text.kinds.tree.tagger import Tagger
from graph2text.nn.hetgt import HetGTStack
from graph2text.nn.layers import Dropout, mlp, with_zero_row
from graph2text.nn.network import Network
from graph2text.settings import TreeSettings

RELATION = COLUMNS.index("relation")


class Realizer(Network):
    has_unused_parameters = True  # a batch may have nothing for the speller
    decoder_parts = ("lifter", "pointer", "filler", "context", "speller", "bert", "from_bert")

    def __init__(
        self,
        lexicon: Lexicon,
        settings: TreeSettings,
        bert: Bert | None = None,
        vectors: WordVectors | None = None,
    ) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.title, self.width = f"a tree model with {settings.encoder}", width
        self.relations = {  # each word's label for plug-ins, by its attribute's id
            i: ":" + name.removeprefix("relation=")
            for name, i in lexicon.attribute_ids.items()
            if name.startswith("relation=")
        }
        self.embedding = AttributeEmbedding(len(lexicon.attributes), settings)
        self.dropout = Dropout(settings.dropout)
        self.encoder = (
            HetGTStack(settings) if settings.encoder == "hetgt" else GraphAttentionEncoder(settings)
        )
        lifting = settings.lifting and settings.pointing == "family"
        self.lifter = mlp(3 * width, width, MAX_LIFTS + 1, settings.dropout) if lifting else None
        self.pointer = FamilyPointer(settings)
        self.filler = Filler(len(lexicon.function_words), settings) if lexicon.function_words else None
        self.context = Context(len(lexicon.function_words), len(lexicon.letters), settings)
        self.speller = Speller(len(lexicon.letters), settings)
        self.tagger = Tagger(lexicon, settings) if settings.tagging else None
        self.bert, self.vectors = bert, vectors
        self.from_bert = nn.Linear(bert.width, width) if bert else None
        self.from_vectors = nn.Linear(vectors.width, width) if vectors else None

    @classmethod
    def build(cls, codec: TreeCodec, settings: TreeSettings) -> "Realizer":
        bert = Bert(settings.bert) if settings.bert else None
        vectors = WordVectors(settings.word_vectors) if settings.word_vectors else None
        return cls(codec.lexicon, settings, bert, vectors)

    def optimize_for_inference(self, precision: str = "fp32") -> None:
        """Its matrices are too small to gain."""

    def encode(self, trees: Trees) -> tuple[Tensor, Tensor]:
        """Each word's embedding x and its vector g, both (words, width). x always has every attribute."""
        relations = (i for item in trees.items for i in item.attributes[:, RELATION].tolist())
        trees.graph.labels = [self.relations.get(i, "") for i in relations]
        x = self.embedding(trees.attributes)
        if self.vectors and self.from_vectors:
            x = x + self.from_vectors(self.dropout(self.vectors(trees.lemmas, self.device)))
        x = seen = self.dropout(x)
        if self.settings.attributes == "paper":
            seen = self.dropout(self.embedding(trees.attributes, paper_only=True))
        return x, self.encoder(trees.graph, seen)

    def lift_scores(self, g: Tensor, trees: Trees) -> Tensor:
        """For lifting each word by 0, 1, ... levels, from it, its head and its head's head."""
        assert self.lifter
        above = with_zero_row(g).index_select(0, trees.heads)
        return self.lifter(
            torch.cat([g, above, with_zero_row(above).index_select(0, trees.heads)], dim=-1)
        ).float()

    def read_sentences(self, x: Tensor, g: Tensor, sentences: Sentences) -> Tensor:
        bert = None
        if self.bert and self.from_bert:
            bert = self.from_bert(self.dropout(self.bert(sentences.lemmas, self.device, self.training)))
        return self.context.gather(x, g, sentences, bert)

    def forward(self, batch: TreeBatch) -> Tensor:
        """The summed loss of all stages, each given the right answers of those before it."""
        x, g = self.encode(batch.trees)
        context = self.context(self.read_sentences(x, g, batch.sentences), batch.outlines, batch.sentences)
        answers = [
            self.pointer(g, batch.families),
            (self.context.edited(context), batch.outlines.edited),
            (self.context.case(context), batch.cases),
            (self.context.join_scores(context, batch.outlines), batch.joins),
        ]
        if self.tagger:
            answers.append((self.tagger(g, batch.trees.heads), self.tagger.classes(batch.feats)))
        if self.lifter:
            answers.append((self.lift_scores(g, batch.trees), batch.lifts))
        if self.filler and batch.gaps and (steps := batch.fillings):
            gaps = self.filler.read(g, batch.trees, batch.gaps).index_select(0, steps.gap)
            answers.append((self.filler(gaps, steps.last_but_one, steps.last), steps.right))
        losses = [nn.functional.cross_entropy(u.float(), right, reduction="sum") for u, right in answers]
        if len(batch.edited):
            losses.append(-self.speller(context[batch.edited], batch.letters, batch.edits).sum())
        return torch.stack(losses).sum()
