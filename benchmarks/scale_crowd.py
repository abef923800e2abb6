"""A crowd of readers, three to a report, during an import and a training.

    python -m benchmarks.scale_crowd [--annotators 200] [--every 10] [--seconds 60] [--processes 1] [--rest]

An answer is what the reading page sends on Enter, up to the last byte of the next report's page; with --rest,
a submit and the next that follows it. It is timed from when it was due, so a server that falls behind is
charged for the wait. One answer in ten differs from the others. The import is uploaded by the page and is
de-identified. A new training is asked for whenever one ends, so both last for as long as the clock runs.

Each reader answers once before the clock starts. The crowd runs on the same cores as the server.
"""

import argparse
import random
import re
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import psycopg

from benchmarks.import_common import write_file
from benchmarks.installation import Client, RunningInstallation, wait_until
from benchmarks.serving import STUDY, Server, filled, succeeded, take_next

# More than two cores can take in beside the rest.
IMPORTED_A_SECOND = 500


@dataclass
class Outcome:
    milliseconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class Reader:
    def __init__(self, client: Client, seed: int, by_rest: bool) -> None:
        self.client, self.chance, self.by_rest = client, random.Random(seed), by_rest
        offer = take_next(client)
        self.seat, self.tasks = offer["assignment"], offer["tasks"]

    def answer(self) -> None:
        answers = dict.fromkeys(self.tasks, "0") | {self.tasks[0]: str(int(self.chance.random() < 0.1))}
        if self.by_rest:
            succeeded(self.client.post(f"assignments/{self.seat}/submit/", {"answers": answers}))
            self.seat = take_next(self.client)["assignment"]
            return
        page = succeeded(self.client.post(f"/studies/{STUDY}/read/{self.seat}/submit/", {"answers": answers}))
        if not (address := re.search(r"/read/(\d+)/submit/", page.text)):
            raise RuntimeError("The page holds no next report.")
        self.seat = int(address[1])

    def work(self, start: float, end: float, every: float, outcome: Outcome) -> None:
        due = start + self.chance.uniform(0, every)
        while max(due, time.monotonic()) < end:
            time.sleep(max(0, due - time.monotonic()))
            try:
                self.answer()
                outcome.milliseconds.append((time.monotonic() - due) * 1000)
            except (OSError, RuntimeError) as error:
                outcome.errors.append(str(error)[:80])
            due += every


def waiting_for_locks(site: RunningInstallation, end: float) -> float:
    """How many of PostgreSQL's connections wait for a lock, on average."""
    query, counts = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = %s AND wait_event_type = 'Lock'",
        [],
    )
    with psycopg.connect(site.database_server, autocommit=True) as connection:
        while time.monotonic() < end:
            counts += [count for (count,) in connection.execute(query, [site.database])]
            time.sleep(0.1)
    return float(statistics.mean(counts))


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
    parser.add_argument("--annotators", type=int, default=200)
    parser.add_argument("--every", type=float, default=10, help="seconds between a reader's answers")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--processes", type=int, default=1, help="of the web server")
    parser.add_argument("--rest", action="store_true", help="answer by the REST API")
    parser.add_argument("--reports", type=int, default=20_000, help="before the import; a tenth has labels")
    options = parser.parse_args()
    names = [f"reader{number}" for number in range(options.annotators)]
    with (
        filled(options.reports, double_read=0.1, readers=3) as site,
        ThreadPoolExecutor(len(names) + 1) as threads,
    ):
        server, outcome = Server(site, ["lead", *names], options.processes), Outcome()
        lead = server.script("lead")
        readers = [Reader(server.browser(name), seed, options.rest) for seed, name in enumerate(names)]
        # A server that has just started has yet to open its connections and read its templates.
        list(threads.map(Reader.answer, readers))
        file = write_file(site.folder / "reports.jsonl", (options.seconds + 10) * IMPORTED_A_SECOND)
        upload = {"reports": (file.name, file.read_text(encoding="utf-8"))}
        reply = server.browser("lead").post_files(
            f"/studies/{STUDY}/imports/", {"destination": "queue"}, upload
        )
        assert reply.status == 302, reply.text
        importing = lead.get("jobs/").json["results"][-1]["id"]
        begun, stopped = threading.Event(), threading.Event()
        try:
            trainings = threads.submit(keep_training, lead, begun, stopped)
            wait_until(lambda: begun.is_set() or trainings.done(), "the training to begin", 600)
            wait_until(lambda: report_count(lead) > options.reports, "the import to begin", 600, pause=0.5)
            before, start = report_count(lead), time.monotonic()
            end = start + options.seconds
            crowd = [threads.submit(reader.work, start, end, options.every, outcome) for reader in readers]
            waiting = waiting_for_locks(site, end) if site.database_server else None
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
    print(
        f"{server.mode}, {options.processes} web processes: {len(names)} annotators, "
        f"every {options.every:g} s for {options.seconds} s, by {'REST' if options.rest else 'the page'}"
    )
    print(f"  {len(waits):,} answers of about {len(names) * options.seconds / options.every:,.0f} due")
    print(f"  {len(outcome.errors)} errors", *Counter(outcome.errors).most_common(3))
    print(
        f"  wait: median {percentiles[49]:.0f} ms, 95th percentile {percentiles[94]:.0f} ms, "
        f"99th {percentiles[98]:.0f} ms, longest {max(waits):.0f} ms"
    )
    print(f"  meanwhile {imported:,} reports were imported, and {ended} trainings ended")
    if waiting is not None:
        print(f"  on average {waiting:.2f} of the database's connections waited for a lock")


if __name__ == "__main__":
    main()
