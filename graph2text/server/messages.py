"""What requests and responses hold. /openapi.json is made from these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from graph2text.server.limits import GRAPHS, TEXTS
from graph2text.settings import DecodeOptions

Label = Annotated[str, Field(max_length=100)]


class WordedRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    templates: str | dict[str, Any] | None = Field(
        default=None,
        description="In place of the server's: the text of a TOML file (never a path), or an object like it.",
    )


class GraphsRequest(WordedRequest):
    graphs: list[Any] = Field(
        description="Each is a string in any format (never a path), a list of triples, or an object.",
        examples=[[[["Ada Lovelace", "birthPlace", "London"]]]],
    )
    format: str | None = Field(default=None, description="The strings' format, if its detection is wrong.")
    subject: str | None = Field(default=None, description="In a record of one entity, the key of its name.")
    graph_key: str | None = Field(default=None, description="The key of a record that holds its graph.")
    columns: dict[str, Any] | None = Field(
        default=None, description="For a column's name, its rules, as in the templates' [columns.NAME]."
    )
    draw: bool = Field(default=False, description="Add `svg` to each result: its graph, with faults marked.")


class GenerateRequest(GraphsRequest, DecodeOptions):
    """Graphs, and the options of `g2t decode`."""

    model: str | None = Field(default=None, description="It may be left out if there is only one.")
    beam: int | None = Field(default=None, ge=1, le=TEXTS)
    n_best: int = Field(default=1, ge=1, le=TEXTS)
    seed: int = Field(default=1, ge=0, lt=2**32)

    def decode_options(self) -> dict[str, Any]:
        """Those that the request gave."""
        return self.model_dump(include=set(DecodeOptions.model_fields), exclude_unset=True, exclude_none=True)


class CheckRequest(GraphsRequest):
    """Graphs, and a text for each."""

    texts: list[Any] = Field(examples=[["Ada Lovelace was born in London."]])
    task: str | None = Field(default=None, description="By default it follows from each graph's format.")
    allow_omissions: bool = False


class FileRequest(WordedRequest):
    text: str | None = Field(default=None, description="The file's content, if it is text.")
    base64: str | None = Field(default=None, description="Or else its bytes, as for a workbook.")
    name: str = Field(default="input", min_length=1, max_length=255, description="For messages only.")
    model: str | None = Field(default=None, description="By default, the first that suits the file.")
    format: str | None = None
    encoding: str = "utf-8"
    sheet: str | int | None = None
    group: str | None = None
    subject: str | None = None
    graph_key: str | None = None
    text_key: str | None = None
    labels: dict[str, Label] = Field(
        default={}, max_length=20, description="What messages are to call these options, as a form would."
    )

    @model_validator(mode="after")
    def _require_content(self) -> "FileRequest":
        if (self.text is None) == (self.base64 is None):
            raise ValueError("give the file as either `text` or `base64`")
        return self


class DescribeRequest(FileRequest):
    """A file, for what was understood of it and some of its texts."""

    start: int = Field(default=0, ge=0, description="The items to pass over.")
    count: int | None = Field(default=None, ge=0, le=GRAPHS, description="20 if composed, and otherwise 3.")
    alternatives: int = Field(default=1, ge=1, le=TEXTS, description="How many texts a network writes.")
    draw: bool = False


class TableRequest(FileRequest):
    """A file, for its rows with their texts, as `g2t decode --out` writes them."""

    out: Literal["csv", "tsv", "xlsx"] = "csv"
    skip_invalid: bool = False


class FileCheckRequest(FileRequest):
    """A file, and texts to check against one of its items."""

    item: int | None = Field(
        default=None, ge=1, description="By default, triples are taken as one graph, and otherwise the first."
    )
    texts: list[str] = Field(min_length=1, max_length=TEXTS)
    allow_omissions: bool = False
    draw: bool = False


class Results(BaseModel):
    results: list[dict[str, Any]] = Field(
        description="For each graph, the record of the command's `--json`, or else only `error`."
    )
    warnings: list[str] = Field(default=[], description="What reading the graphs warned of, if anything.")


class Description(BaseModel):
    model: str
    task: str
    format: str
    header: list[str]
    items: int
    count: int
    faulty: int = Field(description="How many items get no text. `faults` has the first few causes.")
    faults: list[str]
    warnings: list[str]
    results: list[dict[str, Any]] = Field(
        description="Each has `id` and `text`, with `cells` if it is composed and otherwise `alternatives`."
    )
    columns: list[dict[str, Any]] = Field(default=[], description="With their wordings, the doubtful first.")
    templates: dict[str, Any] = Field(default={}, description="Those that were used.")
    templates_file: str = Field(default="", description="The same, as TOML.")


class Refusal(BaseModel):
    error: str
