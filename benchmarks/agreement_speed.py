"""CPU time and memory of `overread agreement --json` on a large synthetic study, start-up included.

    python -m benchmarks.agreement_speed [--reports 100000] [--runs 3] [--home FOLDER]

The study has five questions, ten simulated readers, two readings a report, suggestions, 20 batches and five
months of reading. Its rows are written straight to the tables, for speed. --home keeps the data folder for
another run. Needs Linux or macOS.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from datetime import timedelta
from itertools import repeat
from pathlib import Path
from typing import Any

import django
import numpy as np

ROOT = Path(__file__).resolve().parents[1]

READERS, BATCHES, GUIDELINES, DAYS = 10, 20, 3, 150


def insert(model: Any, **given: Iterable[Any]) -> None:
    """One row for each value of the given columns; the others get their defaults."""
    from django.db import connection

    columns = {}
    for field in model._meta.concrete_fields:
        if field.name in given:
            values = given[field.name]
            columns[field.column] = values.tolist() if isinstance(values, np.ndarray) else values
        elif not field.primary_key:
            columns[field.column] = repeat(field.get_db_prep_save(field.get_default(), connection))
    names, places = ", ".join(map(connection.ops.quote_name, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        rows = zip(*columns.values(), strict=False)
        cursor.executemany(f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({places})", rows)


def build(size: int) -> None:
    from django.db import connection
    from django.utils import timezone

    from annotation import models, schemes
    from annotation.core.permissions import OPERATOR
    from annotation.studies.services import create_study

    rng = np.random.default_rng(0)
    start = timezone.now() - timedelta(days=DAYS)
    study = create_study(actor=OPERATOR, slug="large", scheme=schemes.built_in("head-ct"), rules=False)
    users = np.array([models.User.objects.create(username=f"reader{n}").pk for n in range(READERS)])
    batches = [study.batches.create(name=f"Batch {n}", method="random", readers=2).pk for n in range(BATCHES)]
    guidelines = [study.guidelines.get_or_create(version=n + 1)[0].pk for n in range(GUIDELINES)]
    source = study.suggestion_sources.create(name="model", active=True, activated_at=start, created_at=start)
    tasks, keys = np.array([task.pk for task in study.scheme.values()]), json.dumps(list(study.scheme))

    report, patients = np.arange(1, size + 1), np.arange(1, size // 2 + 1)
    patient, split = (
        rng.choice(patients, size),
        rng.choice(["train", "dev", "test"], len(patients), p=[0.7, 0.15, 0.15]),
    )
    truth = rng.choice(3, (size, len(tasks)), p=[0.8, 0.13, 0.07])

    def noisy(labels: Any) -> Any:
        return np.where(rng.random(labels.shape) < 0.9, labels, rng.integers(3, size=labels.shape))

    in_study = {"study": repeat(study.pk)}
    names = patients.astype(str)
    insert(models.Patient, id=patients, public_id=names, lookup=names, split=split, **in_study)
    names = report.astype(str)
    insert(models.Report, id=report, patient=patient, public_id=names, lookup=names, **in_study)
    insert(models.Original, id=report, report=report)
    insert(models.TextVersion, id=report, report=report, original=report, text=repeat("No bleed. " * 100))
    suggested = (json.dumps(dict(zip(study.scheme, row, strict=True))) for row in noisy(truth).astype(str))
    insert(
        models.Suggestion,
        id=report,
        source=repeat(source.pk),
        text_version=report,
        labels=suggested,
        packed=repeat(bytes(1000)),
    )
    insert(
        models.Round,
        id=report,
        report=report,
        text_version=report,
        number=repeat(1),
        kind=repeat("first"),
        batch=np.array(batches)[(report - 1) * BATCHES // size],
        tasks=repeat(keys),
        open_tasks=repeat(keys),
        open=repeat(False),
    )

    # The two readings of a report are made some way apart.
    order = np.argsort(np.arange(2 * size) + rng.integers(400, size=2 * size))
    reading, of_report, seat = (
        np.arange(1, 2 * size + 1),
        report.repeat(2)[order],
        np.tile([1, 2], size)[order],
    )
    first = rng.integers(READERS, size=size)
    reader = users[
        np.column_stack([first, (first + rng.integers(1, READERS, size=size)) % READERS]).ravel()[order]
    ]
    assisted = (seat == 1) & ((split[patient - 1] == "train") & (rng.random(size) < 0.9))[of_report - 1]
    times = (start + timedelta(days=DAYS * n / (2 * size)) for n in reading.tolist())
    seated = {"id": reading, "round": of_report, "annotator": reader, **in_study}
    insert(models.Assignment, seat=seat, state=repeat("done"), position=reading, **seated)
    insert(
        models.Annotation,
        assignment=reading,
        report=of_report,
        text_version=of_report,
        guideline=np.array(guidelines)[(reading - 1) * GUIDELINES // (2 * size)],
        seconds=rng.lognormal(3, 0.5, 2 * size).round(2),
        assisted=assisted,
        suggestion=np.where(assisted, of_report, None),
        created_at=map(connection.ops.adapt_datetimefield_value, times),
        **seated,
    )
    answers = noisy(truth[of_report - 1]).astype(str).ravel()
    insert(models.Answer, annotation=reading.repeat(len(tasks)), task=np.tile(tasks, 2 * size), label=answers)
    finals = {
        "report": report.repeat(len(tasks)),
        "task": np.tile(tasks, size),
        "source": repeat("adjudicated"),
    }
    insert(models.FinalLabel, label=truth.astype(str).ravel(), **finals)


# Run by a fresh interpreter, since a child's peak memory starts from its parent's.
MEASURE = """
import resource, subprocess, sys
subprocess.run([sys.executable, "manage.py", "agreement", "large", "--json"], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
"""


def measure(runs: int) -> bool:
    from django.test import Client

    from annotation.core.permissions import OPERATOR
    from annotation.models import Study
    from annotation.studies.members import add_member

    usages = []
    for _ in range(runs):
        output = subprocess.check_output([sys.executable, "-c", MEASURE], cwd=ROOT, encoding="utf-8")
        document, usage = output.splitlines()
        usages.append([float(number) for number in usage.split()])
    bleed = json.loads(document)["tasks"]["bleed"]
    seconds, megabytes = statistics.median(usage[0] for usage in usages), max(usage[1] for usage in usages)
    print(f"{bleed['n']:,} reports, {len(bleed['pairs'])} pairs, kappa {bleed['cohen_kappa']['value']:.3f}")
    print(f"Command: {seconds:.2f} CPU-seconds (median of {runs}), {megabytes:.0f} MB at most")

    client = Client(headers={"host": "localhost"})
    study = Study.objects.get(slug="large")
    client.force_login(add_member(actor=OPERATOR, study=study, name="analyst", roles=["analyst"]).user)
    for title, path in [
        ("Page, first time", ""),
        ("Page, unchanged", ""),
        ("Reports in a cell", "reports/?task=bleed&label=0&label=2"),
    ]:
        before = time.process_time()
        reply = client.get(f"/studies/large/agreement/{path}")
        print(f"{title}: {time.process_time() - before:.2f} CPU-seconds, status {reply.status_code}")
    return seconds < 5 and megabytes < 500


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reports", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--home")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # Always a SQLite file of its own, whatever installation the environment names.
        os.environ.update(OVERREAD_HOME=options.home or scratch, DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        django.setup()
        from django.db import transaction

        from annotation.models import Study
        from annotation.operations.installation import open_installation

        open_installation()
        if not Study.objects.exists():
            with transaction.atomic():
                build(options.reports)
        return 0 if measure(options.runs) else 1


if __name__ == "__main__":
    sys.exit(main())
