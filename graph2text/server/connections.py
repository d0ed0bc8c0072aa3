"""Closing the connections whose clients neither send nor receive, so that they cannot use up the places."""

import asyncio
import time

from uvicorn.protocols.http.h11_impl import H11Protocol

from graph2text.server import limits


class WatchedConnection(H11Protocol):
    """The guard times a request's body. This times its headers, and the reading of its answer."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.answered_at = time.monotonic()
        self._watch()
        if len(self.connections) > limits.CONNECTIONS:
            self._make_room()

    def on_response_complete(self) -> None:
        self.answered_at = time.monotonic()
        self._timer.cancel()
        self._watch()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    @property
    def has_request(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    @property
    def waits_for_client(self) -> bool:
        """Whether it has neither a whole request to answer, nor an answer to finish sending."""
        return self.cycle.more_body if self.has_request else not self.transport.get_write_buffer_size()

    def _watch(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        self._timer = self.loop.call_later(limits.IDLE_SECONDS, self._close_if_stalled, unsent)

    def _close_if_stalled(self, unsent_before: int) -> None:
        unsent = self.transport.get_write_buffer_size()
        if unsent == unsent_before and (unsent or not self.has_request):
            self.transport.abort()
        else:
            self._watch()

    def _make_room(self) -> None:
        """Close the one that has waited longest for its client. If all are busy, uvicorn answers 503."""
        watched = [other for other in self.connections if isinstance(other, WatchedConnection)]
        if waiting := [other for other in watched if other is not self and other.waits_for_client]:
            oldest = min(waiting, key=lambda other: other.answered_at)
            oldest.transport.abort()
            self.connections.discard(oldest)
