"""Fifty annotators, each answering every two seconds, during an import and a retraining.

    python -m benchmarks.scale_crowd [--annotators 50] [--seconds 60]

An answer is a submit and the next that follows it, by REST. It is timed from when it was due, so a server
that falls behind is charged for the wait. The import is uploaded by the page and de-identifies on every
core. A new training is asked for whenever one ends, so both last for as long as the clock runs.
"""

import argparse
import random
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from benchmarks.import_common import write_file
from benchmarks.installation import Client, wait_until
from benchmarks.serving import STUDY, Server, filled, submit, succeeded, take_next

PAUSE_SECONDS = 2
IMPORTED_A_SECOND = 500


@dataclass
class Outcome:
    milliseconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def annotate(reader: Client, offer: dict[str, object], start: float, end: float, outcome: Outcome) -> None:
    due = start
    while max(due, time.monotonic()) < end:
        time.sleep(max(0, due - time.monotonic()))
        try:
            submit(reader, offer)
            offer = take_next(reader)
            outcome.milliseconds.append((time.monotonic() - due) * 1000)
        except (OSError, RuntimeError) as error:
            outcome.errors.append(str(error)[:80])
        due += PAUSE_SECONDS


def keep_training(lead: Client, begun: threading.Event, stopped: threading.Event) -> int:
    """Returns how many trainings ended."""
    ended = 0
    while not stopped.is_set():
        job = succeeded(lead.post("models/", {"model": "nam", "seed": ended})).json
        while job["state"] in ("queued", "running") and not stopped.wait(1):
            job = succeeded(lead.get(f"jobs/{job['id']}/")).json
            if job["state"] != "queued":
                begun.set()
        if job["state"] == "failed":
            raise RuntimeError(f"A training failed: {job['error']}")
        ended += job["state"] == "done"
    return ended


def report_count(lead: Client) -> int:
    return int(sum(succeeded(lead.get("progress/")).json["reports"].values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--annotators", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--reports", type=int, default=20_000, help="before the import; a tenth has labels")
    options = parser.parse_args()
    names = [f"reader{number}" for number in range(options.annotators)]
    with filled(options.reports, double_read=0.1) as site, ThreadPoolExecutor(len(names) + 1) as threads:
        server, outcome = Server(site, ["lead", *names]), Outcome()
        lead, readers = server.script("lead"), [server.browser(name) for name in names]
        file = write_file(site.folder / "reports.jsonl", options.seconds * IMPORTED_A_SECOND)
        offers = [take_next(reader) for reader in readers]

        upload = {"reports": (file.name, file.read_text(encoding="utf-8"))}
        reply = server.browser("lead").post_files(
            f"/studies/{STUDY}/imports/", {"destination": "queue"}, upload
        )
        assert reply.status == 302, reply.text
        importing = lead.get("jobs/").json["results"][-1]["id"]
        begun, stopped = threading.Event(), threading.Event()
        try:
            wait_until(lambda: report_count(lead) > options.reports, "the import to begin", 600)
            trainings = threads.submit(keep_training, lead, begun, stopped)
            wait_until(lambda: begun.is_set() or trainings.done(), "the training to begin", 600)
            before, start = report_count(lead), time.monotonic()
            end, lot = start + options.seconds, random.Random(0)
            crowd = [
                threads.submit(annotate, reader, offer, start + lot.uniform(0, PAUSE_SECONDS), end, outcome)
                for reader, offer in zip(readers, offers, strict=True)
            ]
            for annotator in crowd:
                annotator.result()
            imported = report_count(lead) - before
            if (job := lead.get(f"jobs/{importing}/").json)["state"] != "running":
                raise RuntimeError(f"The import ended before the clock did: {job}")
        finally:
            stopped.set()
        ended = trainings.result()

    waits = outcome.milliseconds
    percentiles = statistics.quantiles(waits, n=100, method="inclusive")
    print(f"{server.mode}: {len(names)} annotators for {options.seconds} s")
    print(f"  {len(waits):,} answers of {len(names) * options.seconds // PAUSE_SECONDS:,} due")
    print(f"  {len(outcome.errors)} errors", *Counter(outcome.errors).most_common(3))
    print(
        f"  submit plus next: median {percentiles[49]:.0f} ms, 95th percentile {percentiles[94]:.0f} ms, "
        f"99th {percentiles[98]:.0f} ms, longest {max(waits):.0f} ms"
    )
    print(f"  meanwhile {imported:,} reports were imported, and {ended} trainings ended")


if __name__ == "__main__":
    main()
