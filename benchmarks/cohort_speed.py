"""Classifying a synthetic cohort, from stored text to stored suggestions, while somebody reads.

    python -m benchmarks.cohort_speed [--reports 80000] [--model nam] [--alone]

The real server and its worker do the job, on one thread, for five questions with highlights. The yardstick
is the bare forward pass of NAM as published, which needs a network for each question. The vocabulary is
smaller than real reports'. Rates leave out the queued reports, which had suggestions already.
"""

import argparse
import os
import resource
import statistics
import tempfile
import time
from collections import Counter
from contextlib import suppress
from typing import Any

import django
import psutil

from benchmarks.filling import block_of_reports, fill
from benchmarks.installation import Client
from benchmarks.serving import STUDY, Server, filled, submit, succeeded, take_next

LABELLED = 300
POOLED = 0.98
THINKING_SECONDS = 0.3


def _train(model: str) -> None:
    """Runs in the installation, as do the next two."""
    from annotation.core.permissions import OPERATOR
    from annotation.importing.outside_labels import OutsideLabels, record_labels
    from annotation.jobs.dispatch import run_jobs
    from annotation.models import Study
    from modeling.training.services import request_training

    study = Study.objects.get(slug=STUDY)
    truth = {text: report.labels for report, text in block_of_reports()}
    pooled = study.reports.filter(state="pool").order_by("pk").values_list("pk", "text_versions__text")
    entries = [OutsideLabels(pk, truth[text], None) for pk, text in pooled[:LABELLED]]
    record_labels(actor=OPERATOR, study=study, entries=entries)
    # How well it learns does not change how fast it predicts.
    choices = {"model": model, "embedding": "random", "max_epochs": 3}
    request_training(actor=OPERATOR, study=study, choices=choices)
    run_jobs()


def _yardstick() -> dict[str, Any]:
    import torch

    from annotation.models import Study, TextVersion
    from benchmarks.model_speed import rate
    from benchmarks.model_yardstick import Yardstick
    from modeling.ml.data import Document
    from modeling.ml.presets import NETWORKS
    from modeling.versions.queries import load, version_to_use

    model = load(version_to_use(Study.objects.get(slug=STUDY)))
    texts = TextVersion.objects.values_list("text", flat=True)[:32]
    rows = model.vocabulary.encode([Document(text=text) for text in texts]).rows
    network = Yardstick(NETWORKS["nam-published"], len(model.vocabulary), 3).eval()
    with torch.inference_mode():
        rates = [rate(len(rows), lambda: network(rows)) for _ in range(8)][1:]
    return {"rate": statistics.median(rates), "tasks": len(model.tasks), "words": len(model.words)}


def _stored() -> tuple[int, int]:
    """The suggestions, and the bytes of the whole database."""
    from django.db import connection

    from annotation.models import Suggestion

    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
            if connection.vendor == "sqlite"
            else "SELECT pg_database_size(current_database())"
        )
        return Suggestion.objects.count(), cursor.fetchone()[0]


def read_one(reader: Client) -> float:
    started = time.perf_counter()
    submit(reader, take_next(reader))
    waited = time.perf_counter() - started
    time.sleep(THINKING_SECONDS)
    return 1000 * waited


def usage(server: Server) -> dict[int, tuple[float, int]]:
    """CPU seconds and resident bytes, by process."""
    found = {}
    for process in server.family():
        with suppress(psutil.NoSuchProcess):
            found[process.pid] = sum(process.cpu_times()[:2]), process.memory_info().rss
    return found


def report(stored: int, size: int, spent: float, peak: int, yardsticks: list[dict[str, Any]]) -> None:
    tasks, published = yardsticks[0]["tasks"], statistics.mean(each["rate"] for each in yardsticks)
    ratio = stored / spent / published
    print(f"{tasks} tasks, a vocabulary of {yardsticks[0]['words']:,} words")
    print(f"{stored:,} suggestions in {spent:.1f} CPU-seconds of the worker")
    print(f"{stored / spent:,.0f} reports per CPU-second; one published network does {published:,.0f}")
    print(f"{ratio * tasks:.1f} times {tasks} such networks, and {ratio:.1f} times one")
    print(f"Worker's peak: {peak / 1e6:,.0f} MB. Stored: {size / stored:,.0f} bytes a report")


def _alone(reports: int, model: str) -> None:
    """On SQLite. The peak then includes the filling, the training and the yardstick."""
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"OVERREAD_HOME": home, "DJANGO_SETTINGS_MODULE": "config.settings"}
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        django.setup()
        from annotation.core.permissions import OPERATOR
        from annotation.jobs.dispatch import run_jobs
        from modeling.cohorts.run_queries import source_to_use
        from modeling.cohorts.runs import classify

        study = fill(reports, slug=STUDY, double_read=0, pooled=POOLED)
        _train(model)
        yardstick, (suggestions, size), started = _yardstick(), _stored(), time.process_time()
        classify(actor=OPERATOR, study=study, source=source_to_use(study))
        run_jobs()
        spent, (now_suggestions, now_size) = time.process_time() - started, _stored()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        report(now_suggestions - suggestions, now_size - size, spent, peak, [yardstick, _yardstick()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=80_000)
    parser.add_argument("--model", default="nam")
    parser.add_argument("--alone", action="store_true", help="in this process, with no server or reader")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    if options.alone:
        _alone(options.reports, options.model)
        return
    queued = round(options.reports * (1 - POOLED))
    with filled(options.reports, double_read=0, pooled=POOLED) as site:
        site.call(_train, options.model)
        yardsticks, (suggestions, size) = [site.call(_yardstick)], site.call(_stored)
        server = Server(site, ["lead", "first"])
        lead, reader = server.script("lead"), server.script("first")
        waits = {"Before": [read_one(reader) for _ in range(41)][1:], "Meanwhile": []}

        before, peaks, started = usage(server), Counter[int](), time.monotonic()
        standing = succeeded(lead.post("cohort/classifications/")).json
        while standing["state"] == "running":
            if len(waits["Before"]) + len(waits["Meanwhile"]) < queued - 10:
                waits["Meanwhile"] += [read_one(reader) for _ in range(3)]
            else:
                time.sleep(1)
            peaks |= {pid: resident for pid, (_, resident) in usage(server).items()}
            [standing] = succeeded(lead.get("cohort/classifications/")).json["results"]
        if standing["state"] != "done":
            raise SystemExit(standing["error"])
        elapsed = time.monotonic() - started
        spent, worker = max((cpu - before[pid][0], pid) for pid, (cpu, _) in usage(server).items())
        site.kill_all()
        yardsticks.append(site.call(_yardstick))
        now_suggestions, now_size = site.call(_stored)

    print(f"{server.mode}, {options.model}: {elapsed:.0f} s by the clock")
    # The queued reports had their suggestions already, so they earn no credit.
    report(now_suggestions - suggestions, now_size - size, spent, peaks[worker], yardsticks)
    for when, each in waits.items():
        cuts = statistics.quantiles(each, n=20, method="inclusive")
        print(
            f"{when}, next plus submit: median {cuts[9]:.0f} ms, 95th percentile {cuts[18]:.0f} ms, "
            f"longest {max(each):.0f} ms of {len(each)}"
        )


if __name__ == "__main__":
    # The installation's processes import these functions by their module's name.
    from benchmarks import cohort_speed

    cohort_speed.main()
