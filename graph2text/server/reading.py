"""Reading a request's graphs as Python reads them. Nothing here opens a file."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats import Selection, objects
from graph2text.server.messages import GraphsRequest
from graph2text.tasks import TASKS, Task


class RequestReader:
    """Each graph is read alone, unless all are rows of one table, whose columns are then typed together."""

    def __init__(
        self, request: GraphsRequest, task: Task | None, columns: Mapping[str, Any] | None = None
    ) -> None:
        """`columns` has the templates' rules, beside which the request may give others."""
        self.request, self.default = request, (task or TASKS["amr"]).default_format
        rules = {**(columns or {}), **(request.columns or {})}
        self.selection = Selection(
            subject=request.subject, graph_key=request.graph_key, columns=rules or None
        )

    def graph(self, index: int) -> Example:
        place = f"graphs[{index}]"
        item = self._rows[index] if self._rows else self._alone(index, None)
        if isinstance(item, UserError):
            # A table that a file's reader would cut up by subject is one graph here.
            whole = item if self._rows else self._alone(index, "file")
            if isinstance(whole, UserError):
                raise UserError(item.cause, place, item.line)
            item = whole
        has_id = item.id not in ("1", "graphs")
        return replace(item, id=item.id if has_id else str(index + 1), path=place, line=None)

    @cached_property
    def _rows(self) -> list[Example | UserError] | None:
        return objects.read_entities(self.request.graphs, "graphs", self.selection)

    def _alone(self, index: int, group: str | None) -> Example | UserError:
        graphs, selection = [self.request.graphs[index]], replace(self.selection, group=group)
        try:
            items = list(objects.read(graphs, "graphs", self.request.format, self.default, selection))
        except UserError as error:
            return error
        return items[0] if len(items) == 1 else UserError(f"this holds {len(items)} graphs, and must be one")
