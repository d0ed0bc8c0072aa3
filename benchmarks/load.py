"""Throughput, latency and memory of `g2t serve`.

    python -m benchmarks.load MODEL [GRAPHS] [--graphs N] [--mixed N] [--no-verify] [--precision P]

It starts its own server on a free port of the loopback address, talks to nothing else, and stops it.
Without GRAPHS, the graphs are synthetic rows of 8 columns, for `en-kg`.

1. The time from the command's start until it answers, and until it has written a first text.
2. In each of three rounds, `Model.decode` gets the graphs in one list, and then 32 clients send the same
   graphs, one a request. Throughput is that of the median round. Latency is over all rounds.
3. The clients send a mixture of good and bad requests, and the server's resident memory is read as they do.
4. One client's latency: alone, beside a client that sends 256 graphs at a time, and with every place
   for a connection taken by one that sends nothing.
"""

import argparse
import csv
import http.client
import json
import logging
import os
import random
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple

import psutil

import graph2text
from benchmarks.speed.composing import write_table
from graph2text.formats.datasets import jsonl
from graph2text.server.limits import BODY_BYTES, CONNECTIONS, GRAPHS

CLIENTS, ROUNDS, READINGS, PROBES = 32, 3, 10, 20
TIMEOUT = 120  # seconds for one answer


class Request(NamedTuple):
    kind: str
    path: str
    body: str
    status: int | None = 200  # None if the client leaves without the answer


class Answer(NamedTuple):
    status: int | None
    content: Any
    seconds: float


class Server:
    def __init__(self, port: int, process: psutil.Process, clients: ThreadPoolExecutor) -> None:
        self.port, self.process, self.clients = port, process, clients
        self.client = threading.local()

    def ask_all(self, requests: Sequence[Request]) -> list[Answer]:
        """Each client sends its next request as soon as it has the answer to its last."""
        answers = list(self.clients.map(self._ask, requests))
        for request, answer in zip(requests, answers, strict=True):
            if answer.status != request.status:
                raise SystemExit(f"a request of the kind `{request.kind}` got {answer}")
        return answers

    def _ask(self, request: Request) -> Answer:
        if not hasattr(self.client, "connection"):
            self.client.connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)
        connection, start = self.client.connection, time.perf_counter()
        if start - getattr(self.client, "answered", 0) > 2:  # the server closes a connection that is idle
            connection.close()
        connection.request("POST", request.path, request.body, {"Content-Type": "application/json"})
        if request.status is None:
            connection.close()
            return Answer(None, None, 0)
        response = connection.getresponse()
        content = json.loads(response.read())
        self.client.answered = time.perf_counter()
        return Answer(response.status, content, self.client.answered - start)

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system


@contextmanager
def serving(model: str, precision: str, first: Request) -> Iterator[Server]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "graph2text", "serve", model, "--host=127.0.0.1", "--port=0"]
    environment = {name: value for name, value in os.environ.items() if name != "G2T_TOKEN"}
    process = subprocess.Popen(
        [*command, f"--precision={precision}"], stderr=subprocess.PIPE, text=True, env=environment
    )
    assert process.stderr
    try:
        for line in process.stderr:
            if found := re.search(r"at http://127\.0\.0\.1:(\d+)/", line):
                break
            sys.stderr.write(line)
        else:
            raise SystemExit("the server did not start")
        threading.Thread(target=sys.stderr.writelines, args=[process.stderr], daemon=True).start()
        with ThreadPoolExecutor(CLIENTS) as clients:
            server = Server(int(found[1]), psutil.Process(process.pid), clients)
            for event, request in {
                "ready": Request("no route", "/none", "{}", 404),
                "first text": first,
            }.items():
                server.ask_all([request])
                print(
                    f"{event} after {time.perf_counter() - start:.2f} s ({server.cpu_seconds():.2f} s of CPU)"
                )
            yield server
    finally:
        process.terminate()
        process.wait()


def generating(graphs: list[Any], options: dict[str, Any]) -> Request:
    return Request("good", "/generate", json.dumps({"graphs": graphs, **options}))


def measure_speed(
    server: Server, model: graph2text.Model, graphs: list[Any], options: dict[str, Any]
) -> None:
    requests = [generating([graph], options) for graph in graphs]
    model.decode(graphs[:4], **options)
    server.ask_all(requests[:4])
    seconds: dict[str, list[float]] = {"decode": [], "server": []}
    cpu: Counter[str] = Counter()
    latencies, same = [], 0
    for _ in range(ROUNDS):
        start, start_cpu = time.perf_counter(), time.process_time()
        expected = model.decode(graphs, **options)
        seconds["decode"].append(time.perf_counter() - start)
        cpu["decode"] += time.process_time() - start_cpu

        start, start_cpu, own_cpu = time.perf_counter(), server.cpu_seconds(), time.process_time()
        answers = server.ask_all(requests)
        cpu["clients"] += time.process_time() - own_cpu
        seconds["server"].append(time.perf_counter() - start)
        cpu["server"] += server.cpu_seconds() - start_cpu
        latencies += [1000 * answer.seconds for answer in answers]
        texts = [answer.content["results"][0].get("text") for answer in answers]
        same += sum(text == result["text"] for text, result in zip(texts, expected, strict=True))
    rates = {name: len(graphs) / median(times) for name, times in seconds.items()}
    for name, rate in rates.items():
        print(f"{name}: {rate:.1f} graphs/s, {1000 * cpu[name] / len(latencies):.2f} ms of CPU a graph")
    print(f"clients: {1000 * cpu['clients'] / len(latencies):.2f} ms of CPU a request")
    print(f"the server has {rates['server'] / rates['decode']:.0%} of decode's throughput")
    slowest = quantiles(latencies, n=100, method="inclusive")[-1]
    print(f"latency: median {median(latencies):,.0f} ms, 99th percentile {slowest:,.0f} ms")
    print(f"the same text: {same:,} of {len(latencies):,}")


def measure_turns(server: Server, graphs: list[Any], options: dict[str, Any]) -> None:
    def probe(case: str) -> None:
        some = islice(cycle(graphs), PROBES)
        times = [1000 * server.ask_all([generating([graph], options)])[0].seconds for graph in some]
        print(f"one graph, {case}: median {median(times):,.0f} ms, slowest {max(times):,.0f} ms")

    def send_large() -> None:
        while not is_over.is_set():
            server.ask_all([generating(list(islice(cycle(small), count)), options)])

    probe("alone")
    small = [graph for graph in graphs if len(json.dumps(graph)) < BODY_BYTES // GRAPHS - 10] or graphs[:1]
    count, is_over = min(GRAPHS, 4 * len(graphs)), threading.Event()
    with ThreadPoolExecutor(1) as thread:
        large = thread.submit(send_large)
        try:
            probe(f"beside requests of {count}")
        finally:
            is_over.set()
        large.result()
    with ExitStack() as idle:
        for _ in range(CONNECTIONS):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        with ThreadPoolExecutor(1) as newcomer:
            server = Server(server.port, server.process, newcomer)
            probe(f"with {CONNECTIONS} idle connections")


def mixed_request(rng: random.Random, graphs: list[Any], options: dict[str, Any]) -> Request:
    """Each has a string of its own, so that anything which the server kept of it would add up."""
    graph, word = rng.choice(graphs), f"otter{rng.getrandbits(64):x}"
    graph = graph | {"id": word}
    good = {"graphs": [graph], "beam": 1, "draw": rng.random() < 0.5, **options}
    large = {"nodes": [f"{word}{i}" for i in range(250)], "edges": [[0, "of", i] for i in range(1, 250)]}
    amr = f'(s / sleep-01 :ARG0 (p / person :name (n / name :op1 "{word}")))'
    kinds = {
        Request("good", "/generate", json.dumps(good)): 10,
        Request("good and bad", "/generate", json.dumps(good | {"graphs": [f"({word}", graph]})): 5,
        Request("check", "/check", json.dumps({"graphs": [amr], "texts": [f"{word} sleeps."]})): 25,
        Request("left", "/generate", json.dumps(good), None): 5,
        Request("bad graph", "/generate", json.dumps({"graphs": [f"(a / {word} :mod"]})): 15,
        Request("large graph", "/generate", json.dumps({"graphs": [large]})): 9,
        Request("bad option", "/generate", json.dumps(good | {word: 1}), 400): 10,
        Request("bad JSON", "/generate", json.dumps(good)[:-1], 400): 10,
        Request("bad path", f"/{word}", "{}", 404): 10,
        Request("large body", "/generate", word.ljust(BODY_BYTES + 1), 413): 1,
    }
    [request] = rng.choices(list(kinds), list(kinds.values()))
    return request


def measure_memory(server: Server, count: int, graphs: list[Any], options: dict[str, Any]) -> None:
    rng, megabytes, start = random.Random(1), [], time.perf_counter()
    for _ in range(READINGS):
        server.ask_all([mixed_request(rng, graphs, options) for _ in range(count // READINGS)])
        megabytes.append(server.process.memory_info().rss / 2**20)
    print(f"{count:,} mixed requests in {time.perf_counter() - start:.0f} s, each with the expected status")
    print("resident MB after each tenth:", *(f"{reading:.0f}" for reading in megabytes))


def synthetic_rows(count: int) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder, "rows.csv"), count)
        return list(csv.DictReader(path.read_text().splitlines()))


def drawn_graphs(file: str, count: int) -> list[Any]:
    examples = graph2text.read(file)
    examples = random.Random(1).sample(examples, min(count, len(examples)))
    return [json.loads(jsonl.dumps(replace(example, texts=[]))) for example in examples]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("file", metavar="GRAPHS", nargs="?")
    parser.add_argument("--graphs", type=int, help="how many; by default 320 from a file, or 3,000 rows")
    parser.add_argument("--mixed", type=int, default=10_000, help="how many mixed requests; 0 for none")
    parser.add_argument("--no-verify", action="store_true")
    parser.add_argument("--precision", default="auto")
    given = parser.parse_args(arguments)
    logging.getLogger("graph2text").setLevel(logging.ERROR)
    graphs = (
        drawn_graphs(given.file, given.graphs or 320) if given.file else synthetic_rows(given.graphs or 3000)
    )
    options = {"verify": False} if given.no_verify else {}
    with serving(given.model, given.precision, generating(graphs[:1], options)) as server:
        measure_speed(server, graph2text.load(given.model, precision=given.precision), graphs, options)
        if given.mixed:
            measure_memory(server, given.mixed, graphs, options)
        measure_turns(server, graphs, options)


if __name__ == "__main__":
    main()
