"""What a kind of model consists of. Each kind's folder implements this, and kinds/registry.py lists them.

    Example -> Codec -> items -> Objective -> loss        in training
    Example -> Generator (its Codec and Network) -> Output        in decoding

Preparing a corpus needs only the codec, so importing this module or a codec does not import torch.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example, Graph
from graph2text.formats.trees.unimorph import Paradigms
from graph2text.settings import DecodeOptions, Preprocessing, Training
from graph2text.tasks import TASKS, Task

if TYPE_CHECKING:
    import numpy as np
    from torch import Tensor

    from graph2text.corpus.store import Store, StoredItems
    from graph2text.nn.network import Network

Advance = Callable[[int], None]  # called with the number of items just finished


class Output(NamedTuple):
    """A text that a model wrote."""

    text: str
    score: float
    truncated: bool  # the text reached its length limit
    sentence: Graph | None = None  # the text's words, if the input was a dependency tree
    others: tuple["Output", ...] = ()  # the next best, or further samples
    pieces: Sequence[int] = ()  # without END
    unmet: Sequence[str] | None = None  # after a faithful search, the names and numbers still missing


class Score(NamedTuple):
    """How likely a model finds a given text."""

    score: float
    log_probability: float
    pieces: int


class AttentionMap(NamedTuple):
    words: list[str]
    nodes: list[str]  # the pieces that the model reads; a slot is named by what fills it
    weights: list[list[float]]  # (words, nodes); each row sums to 1


class Insight(NamedTuple):
    """What a model attended to in one item. The last axis of each array is the nodes, and sums to 1."""

    text: str
    nodes: list[str]  # as the encoder reads them
    edges: list[tuple[int, int]]  # those of type `default`
    encoder: dict[str, "np.ndarray"]  # by subgraph: (layers, heads, nodes, nodes)
    steps: list[str]  # the pieces that the decoder wrote, or the words that the pointer picked
    decoder: "np.ndarray | None" = None  # (layers, heads, steps, nodes)
    pointer: "np.ndarray | None" = None  # (steps, nodes)
    picked: list[int] | None = None  # the node of each of the pointer's steps
    families: list[int] | None = None  # the node whose family it was ordering, or -1 for the roots


class InputView(NamedTuple):
    """A graph as a model reads it."""

    nodes: list[str]
    edges: dict[str, list[tuple[int, int]]]  # by type
    slots: Sequence[str] = ()  # what each placeholder stands for


class Codec(ABC):
    """Examples to arrays. It is learnt from the training graphs, and stored with a corpus and its models."""

    store: ClassVar["Store"]  # how its training items are stored
    files: ClassVar[tuple[str, ...]]  # the files that `save` may write
    is_pretrained: ClassVar[bool] = False  # its vocabulary is a pretrained model's
    settings: Preprocessing

    @property
    def task(self) -> Task:
        return TASKS[self.settings.task]

    @classmethod
    @abstractmethod
    def learn(cls, examples: Iterable[Example], settings: Preprocessing) -> "Codec": ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, settings: Preprocessing) -> "Codec": ...

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    def save_own(self, folder: Path) -> None:
        """Save all but what a pretrained model supplies, which `load` then fetches again."""
        self.save(folder)

    def without_personal_data(self) -> "Codec":
        """For an export: with no address or telephone number of the corpus. Its ids stay as they are."""
        return self

    def with_forms(self, paradigms: Paradigms) -> "Codec":
        """With a table of word forms added to any that it has. Its ids stay as they are."""
        raise UserError(f"{option('forms')} is for tree models, of {option('task', 'sr')}")

    @abstractmethod
    def with_settings(self, settings: Preprocessing) -> "Codec":
        """For settings that do not change the encoding, such as the parser."""

    @abstractmethod
    def identity(self) -> tuple[Any, ...]:
        """Equal for two codecs that encode alike."""

    @abstractmethod
    def summary(self) -> str:
        """Its size, in a few words."""

    @property
    @abstractmethod
    def subgraphs(self) -> tuple[str, ...]:
        """The names of the subgraphs that an encoder can attend over."""

    @abstractmethod
    def training_items(self, example: Example, draw: float) -> list[Any]:
        """`draw` is a seeded random number between 0 and 1, for any change that is made only once."""

    @staticmethod
    @abstractmethod
    def sizes(items: "StoredItems") -> "np.ndarray":
        """Return the stored items' sizes, as `batch_tokens` and `max_length` count them."""

    @property
    def takes_parser(self) -> bool:
        """Whether it was trained on parsed sentences, so that a parser can prepare plain ones for it."""
        return False

    def validate_input(self, example: Example) -> None:
        """Refuse a graph that is unlike those of training."""
        self.task.validate_input(example)

    def validate_dev(self, example: Example) -> None:  # noqa: B027
        """Refuse a dev graph that cannot be compared with those of training."""

    @abstractmethod
    def unfamiliar(self, examples: Sequence[Example]) -> str | None:
        """A warning, if much in these graphs was never seen in training."""

    @abstractmethod
    def view(self, example: Example) -> InputView: ...

    @staticmethod
    @abstractmethod
    def plain_view(example: Example, settings: Preprocessing) -> InputView:
        """As near to `view` as can be had without a codec."""


class Objective(ABC):
    """Training's batches, loss and validation. It is made of a codec, items, dev examples and settings."""

    sizes: "np.ndarray"  # of the training items, as `batch_tokens` counts them
    tokens: "np.ndarray"  # for each item, the number of tokens in its loss

    @abstractmethod
    def item(self, index: int, rng: "np.random.Generator") -> Any:
        """A training item, with this epoch's random changes."""

    @abstractmethod
    def batch(self, model: Any, items: Sequence[Any]) -> Any: ...

    @abstractmethod
    def loss(self, model: Any, batch: Any) -> "Tensor":
        """Summed over the batch."""

    @abstractmethod
    def validate(self, model: Any) -> tuple[float, list[Output]]:
        """The dev loss per token, and the dev examples' texts by greedy decoding."""


class Generator(ABC):
    """Decoding. It is made of a codec, and of one network or those of an ensemble."""

    @abstractmethod
    def generate(
        self, examples: Sequence[Example], options: DecodeOptions, advance: Advance = lambda count: None
    ) -> list[Output]:
        """`options` have the model's defaults filled in."""

    def score(self, examples: Sequence[Example], options: DecodeOptions) -> list[Score]:
        """Score each example's first text."""
        raise UserError("a model of dependency trees cannot score a given text")

    def attend(self, example: Example, output: Output) -> AttentionMap | None:
        """What the model looked at as it wrote, if it can tell."""
        return None

    def rescore_with(self, language_model: str) -> None:
        """Rank texts with this language model too. Only kinds that list the option implement it."""
        raise NotImplementedError


class Probe(ABC):
    """Seeing inside one network. It is made of a codec and that network."""

    @abstractmethod
    def node_states(self, examples: Sequence[Example]) -> list["Tensor"]:
        """For each graph of a batch, (nodes, width) with a row for each of its own nodes. Gradients flow."""

    @abstractmethod
    def look_inside(self, example: Example, options: DecodeOptions) -> Insight: ...


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of model. The parts that need torch are named as `module:class`, and imported when used."""

    name: str
    serves: Callable[[Preprocessing], bool]  # whether it can train on a corpus prepared so
    settings: type[Training]
    presets: Mapping[str, Mapping[str, Any]]
    defaults: Callable[[Any, str], dict[str, Any]]  # a preset's settings, as they suit a codec
    options: frozenset[str]  # decoding options that it obeys and other kinds refuse
    codec: type[Codec]
    network_class: str
    objective_class: str
    generator_class: str
    probe_class: str

    @property
    def mode(self) -> str:
        return self.settings.mode

    def network(self, codec: Codec, settings: Training) -> "Network":
        return resolve_name(self.network_class).build(codec, settings)

    def objective(
        self, codec: Codec, items: "StoredItems", dev: Sequence[Example], settings: Training
    ) -> Objective:
        return resolve_name(self.objective_class)(codec, items, dev, settings)

    def generator(self, codec: Codec, networks: Sequence["Network"]) -> Generator:
        return resolve_name(self.generator_class)(codec, networks)

    def probe(self, codec: Codec, network: "Network") -> Probe:
        return resolve_name(self.probe_class)(codec, network)
