"""The peers of the composer. Each adds a text to the rows of a CSV: python rows.py PEER IN OUT COUNT

Both were written for these eight columns, and say what the composer does. It runs with the peers.
"""

import csv
import datetime
import sys
import time
from collections.abc import Callable
from itertools import islice

Writer = Callable[[dict[str, str]], str]

TEMPLATE = """\
The {{ name }} comes from {{ origin }} and has {{ cylinders }} cylinder{{ "s" if cylinders != "1" }}. \
It weighs {{ "{:,}".format(weight_lb | int) }} lb and does {{ mpg }} miles per gallon. \
It costs ${{ "{:,.2f}".format(price_usd | float) }} \
and is {{ "in" if in_stock == "yes" else "out of" }} stock. \
It was released on {{ release_date | date }}."""


def jinja() -> Writer:
    import jinja2

    environment = jinja2.Environment()
    environment.filters["date"] = lambda text: f"{datetime.date.fromisoformat(text):%-d %B %Y}"
    return environment.from_string(TEMPLATE).render


def pyrealb() -> Writer:
    from pyrealb import CP, DT, NO, NP, PP, VP, C, D, N, P, Pro, Q, S, V, loadEn

    loadEn()
    day_alone = dict.fromkeys(["day", "hour", "minute", "second"], False)

    def write(row: dict[str, str]) -> str:
        def sentence(subject, *predicates) -> str:
            return S(subject or Pro("I").g("n"), CP(C("and"), *predicates)).realize()

        stock = PP(P("in"), N("stock")) if row["in_stock"] == "yes" else PP(P("out"), P("of"), N("stock"))
        released = DT(datetime.datetime.fromisoformat(row["release_date"])).dOpt(day_alone)
        return "".join(
            [
                sentence(
                    NP(D("the"), Q(row["name"])),
                    VP(V("come"), PP(P("from"), Q(row["origin"]))),
                    VP(V("have"), NP(NO(row["cylinders"]), N("cylinder"))),
                ),
                sentence(
                    None,
                    VP(V("weigh"), NO(row["weight_lb"]), Q("lb")),
                    VP(V("do"), NP(NO(row["mpg"]), N("mile"), PP(P("per"), N("gallon")))),
                ),
                sentence(None, VP(V("cost"), NO(row["price_usd"]).b("$")), VP(V("be"), stock)),
                S(Pro("I").g("n"), VP(V("be").t("ps"), V("release").t("pp"), released)).realize(),
            ]
        ).strip()

    return write


def main(peer: str, source: str, out: str, count: str) -> None:
    """Print the seconds and the CPU seconds that the rows took, which leave out the peer's start."""
    write = globals()[peer]()
    start, cpu_start = time.perf_counter(), time.process_time()
    with open(source, newline="") as rows, open(out, "w", newline="") as file:  # noqa: PTH123
        reader, writer = csv.DictReader(rows), csv.writer(file)
        writer.writerow([*reader.fieldnames, "text"])
        writer.writerows([*row.values(), write(row)] for row in islice(reader, int(count)))
    print(time.perf_counter() - start, time.process_time() - cpu_start)


if __name__ == "__main__":
    main(*sys.argv[1:])
