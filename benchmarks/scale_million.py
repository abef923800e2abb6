"""A million reports against ten thousand: next plus submit, the pages, and the web worker's memory.

    python -m benchmarks.scale_million [--reports 1000000] [--folder KEEP]

In both synthetic studies 90% of the reports are read twice, with their disputes open, and one reader is 5%
ahead of the other. The one behind also adjudicates, which is the dispute queue's worst case. No model is
active. Next plus submit is server CPU, and a page is timed to its last byte; each is the median of five. A
million reports need 8 GB of disk.
"""

import argparse
import statistics
import time
from itertools import repeat
from pathlib import Path

from benchmarks.filling import READERS
from benchmarks.serving import STUDY, Server, filled, reading_cost, spread, succeeded

SHARES = {"double_read": 0.9, "ahead": 0.05, "adjudicated": 0, "pooled": 0.005}
PEOPLE = ("lead", "judge", *READERS)
PAGES = {
    "lead": [
        "/",
        "",
        "api/progress/",
        "batches/",
        "batches/1/",
        "batches/draw/",
        "api/batches/",
        "deid/",
        "members/",
        "api/reports/",
        "reports/",
        "reports/?before=5000",
        *(f"reports/?state={state}" for state in ("pool", "disputed", "final", "excluded", "stranded")),
        "reports/?label=bleed:2",
        "reports/?batch=1",
        "reports/?reader=second",
        "reports/?split=test",
        "reports/?state=reading&label=bleed:2&reader=second&split=dev",
        "reports/?words=hemorrhage",
        "reports/?words=in+no+report",
        "reports/?words={report}",
    ],
    "judge": [
        "",
        "disputes/",
        "disputes/?task=bleed",
        "disputes/?kind=reopened",
        "disputes/?batch=1",
        "disputes/{disputed}/",
        "api/disagreements/",
    ],
    "first": ["", "read/", "read/history/", "api/assignments/"],
    "second": ["", "disputes/", "reports/?state=final"],
}


def compare_reading(small: Server, large: Server, repeats: int, readings: int) -> None:
    print(f"Next plus submit: server CPU in ms, median of {repeats} turns of {readings}")
    for name, role in zip(READERS, ("ahead", "behind"), strict=True):
        for server in (small, large):
            reading_cost(server, repeat(server.script(name)), 10)
        turns = [
            [reading_cost(server, repeat(server.script(name)), readings) for server in (small, large)]
            for _ in range(repeats)
        ]
        few, many = zip(*turns, strict=True)
        ratio = statistics.median(many) / statistics.median(few)
        print(
            f"  the reader {role}: small {spread(few)}, large {spread(many)}, {ratio:.2f} times", flush=True
        )


def time_pages(server: Server, repeats: int) -> None:
    print(
        f"Pages of the large study: ms to the last byte, median of {repeats} after a first; mean server CPU"
    )
    lead = server.browser("lead")
    values = {
        "report": lead.get("reports/?limit=1").json["results"][0]["id"],
        "disputed": server.browser("judge").get("disagreements/?limit=1").json["results"][0]["report"]["id"],
    }
    medians = {}
    for name, paths in PAGES.items():
        browser = server.browser(name)
        for path in paths:
            address = path.format(**values)
            if not address.startswith("/"):
                address = address[4:] if address.startswith("api/") else f"/studies/{STUDY}/{address}"
            times, before = [], server.cpu_seconds()
            for _ in range(repeats + 1):
                began = time.perf_counter()
                reply = succeeded(browser.get(address))
                times.append((time.perf_counter() - began) * 1000)
            cpu = (server.cpu_seconds() - before) * 1000 / len(times)
            label = f"{name}: {path or 'overview'}"
            medians[label] = statistics.median(times[1:])
            paused = ", paused" if "The search has paused" in reply.text else ""
            print(f"  {label:<44} {spread(times[1:], 0)}, first {times[0]:.0f}, CPU {cpu:.0f}{paused}")
    slowest = max(medians, key=medians.__getitem__)
    over = sum(median > 200 for median in medians.values())
    print(
        f"  {over} of {len(medians)} are over 200 ms. The slowest is {slowest}, at {medians[slowest]:.0f} ms"
    )


def web_megabytes(server: Server) -> float:
    return float(server.site.web_process().memory_info().rss / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reports", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--readings", type=int, default=60, help="in each turn; at most 380 in all turns")
    parser.add_argument("--folder", type=Path, help="keep the large SQLite study here, for another run")
    options = parser.parse_args()
    with filled(10_000, **SHARES) as few, filled(options.reports, options.folder, **SHARES) as many:
        small, large = Server(few, PEOPLE), Server(many, PEOPLE)
        print(f"{large.mode}: a small study of 10,000 reports, and a large one of {options.reports:,}")
        fresh = web_megabytes(large)
        compare_reading(small, large, options.repeats, options.readings)
        time_pages(large, options.repeats)
        print(f"Idle web worker: {fresh:.0f} MB resident at first, {web_megabytes(large):.0f} MB at the end")


if __name__ == "__main__":
    main()
