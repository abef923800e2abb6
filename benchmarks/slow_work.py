"""What the slowest things that a lead can do cost the readers of a large study.

    python -m benchmarks.slow_work [--reports 50000]

Half of the reports are read twice, with their disputes open, and most of the rest are in the pool. The
longest transaction is how long a reader could have had to wait.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

from benchmarks.serving import STUDY, filled

NOTES = 5000


def _timed(work: Callable[[], object]) -> str:
    from django.db import connection

    longest, began = 0.0, None

    def watch(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal began
        if connection.in_atomic_block and began is None:
            began = time.perf_counter()
            connection.on_commit(ended)
        return execute(*arguments)

    def ended() -> None:
        nonlocal longest, began
        longest, began = max(longest, time.perf_counter() - (began or 0)), None

    wall, cpu = time.perf_counter(), time.process_time()
    with connection.execute_wrapper(watch):
        work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return f"{wall:.2f} s, of which this process's CPU {cpu:.2f}; longest transaction {longest:.2f}"


def measure() -> dict[str, str]:
    """Runs in the installation."""
    from annotation.adjudication.queries import open_to
    from annotation.batches.quality import create_quality_batch
    from annotation.core.permissions import OPERATOR
    from annotation.governance.destruction import destroy_study
    from annotation.governance.withdrawal import withdraw_patient
    from annotation.jobs.dispatch import run_jobs
    from annotation.models import Report, Study, User
    from modeling.prevalence.services import draw_sample

    study, second = Study.objects.get(slug=STUDY), User.objects.get(username="second")
    given: dict[str, Any] = {"actor": OPERATOR, "study": study}
    patient = study.patients.earliest("pk")
    notes = list(study.reports.filter(state=Report.State.FINAL).values_list("pk", flat=True)[:NOTES])
    Report.objects.filter(pk__in=notes).update(patient=patient)

    def destroy() -> None:
        destroy_study(**given, confirm=STUDY)
        run_jobs()
        assert not study.reports.exists()

    works: dict[str, Callable[[], object]] = {
        f"The queue of an adjudicator who has read all {study.disputes.count():,} disputed reports": (
            lambda: open_to(second, study).first()
        ),
        "Drawing a prevalence sample of 400": lambda: draw_sample(**given, size=400),
        "Drawing 100 for calibration": (
            lambda: create_quality_batch(**given, kind="calibration", size=100, from_pool=True)
        ),
        "Drawing 100 repeats for each reader": lambda: create_quality_batch(**given, kind="repeat", size=100),
        f"Withdrawing a patient with {len(notes):,} notes, all read twice": (
            lambda: withdraw_patient(**given, kind="patient", given=patient.public_id)
        ),
        "Destroying the study": destroy,
    }
    return {label: _timed(work) for label, work in works.items()}


def main() -> None:
    from benchmarks import slow_work

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reports", type=int, default=50_000)
    options = parser.parse_args()
    with filled(options.reports, double_read=0.5, pooled=0.4, adjudicated=0) as site:
        print(f"{'PostgreSQL' if site.database_server else 'SQLite'}, {options.reports:,} reports")
        # The other process must find the function under this module's own name.
        for label, figures in site.call(slow_work.measure).items():
            print(f"  {label}: {figures}")


if __name__ == "__main__":
    main()
