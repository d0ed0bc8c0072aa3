"""What requests and responses hold. /openapi.json is made from these."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from graph2text.server.limits import TEXTS
from graph2text.settings import DecodeOptions


class GraphsRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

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


class Results(BaseModel):
    results: list[dict[str, Any]] = Field(
        description="For each graph, the record of the command's `--json`, or else only `error`."
    )
    warnings: list[str] = Field(default=[], description="What reading the graphs warned of, if anything.")


class Refusal(BaseModel):
    error: str
