"""Counting, listing and exporting a large synthetic cohort, and estimating its prevalence.

    python -m benchmarks.cohort_filters [--reports 1000000]

The predictions are random numbers, stored as a classification stores them. Each operation has a process of
its own, and acts as the study's lead. DATABASE_URL selects PostgreSQL.
"""

import argparse
import resource
import time

from benchmarks.serving import STUDY, filled

OPERATIONS = ("count", "first page", "export reports", "export patients", "export all", "prevalence")


def _prepare() -> None:
    """Runs in the installation, as does `_measure`."""
    import numpy as np

    from annotation.batches.services import Draw, draw_batch
    from annotation.core.permissions import OPERATOR
    from annotation.importing.outside_labels import OutsideLabels, record_labels
    from annotation.models import Job, Study
    from modeling.cohorts.rows import RowLayout
    from modeling.cohorts.runs import advance, classify

    study, random = Study.objects.get(slug=STUDY), np.random.default_rng(1)
    source = study.suggestion_sources.create(name="Random numbers", outside=True)
    classification = classify(actor=OPERATOR, study=study, source=source)
    Job.objects.all().delete()
    layout = RowLayout(classification.tasks)
    for chunk in classification.chunks.all():
        reports = study.reports.filter(pk__range=(chunk.first_report, chunk.last_report)).order_by("pk")
        places = list(reports.values_list("pk", "text_versions", "patient", "patient__split"))
        rows = layout.rows(places, [{}] * len(places))
        for key in study.scheme:
            rows[f"probabilities {key}"] = random.dirichlet([1, 0.1, 0.05], len(rows))
            rows[f"label {key}"] = rows[f"probabilities {key}"].argmax(axis=1)
        classification.chunks.filter(pk=chunk.pk).update(rows=rows.tobytes(), done=True)
    advance(classification)
    sample = draw_batch(actor=OPERATOR, study=study, draw=Draw(400, seed=1))
    labels = dict.fromkeys(study.scheme, "0")
    entries = [OutsideLabels(item.report_id, labels, None) for item in sample.items.all()]
    record_labels(actor=OPERATOR, study=study, entries=entries)


def _measure(operation: str) -> tuple[int, float, float]:
    """The rows that it gave, its CPU seconds, and the process's peak in MB."""
    from annotation.models import Study, User
    from modeling.cohorts.queries import Census, Filter
    from modeling.cohorts.run_queries import classification_to_use
    from modeling.cohorts.services import export_cohort, list_cohort
    from modeling.prevalence.estimates import prevalence

    study, lead = Study.objects.get(slug=STUDY), User.objects.get(username="lead")
    classification, started = classification_to_use(study), time.process_time()
    level = "patient" if operation == "export patients" else "report"
    wanted = Filter(() if operation == "export all" else ("bleed=2",), level=level)
    if operation == "count":
        rows = Census(classification, wanted).count.reports
    elif operation == "first page":
        rows = len(list_cohort(actor=lead, classification=classification, wanted=wanted, limit=50).lines)
    elif operation == "prevalence":
        rows = prevalence(study)["tasks"]["bleed"]["population"]
    else:
        download, _ = export_cohort(actor=lead, classification=classification, wanted=wanted, suffix="csv")
        rows = sum(chunk.count(b"\n") for chunk in download.chunks) - 1
    return rows, time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=1_000_000)
    with filled(parser.parse_args().reports, double_read=0.002, pooled=0.998) as site:
        site.call(_prepare)
        for operation in OPERATIONS:
            rows, seconds, peak = site.call(_measure, operation)
            print(f"{operation:16}{rows:10,} rows {seconds:7.2f} CPU-seconds {peak:5.0f} MB", flush=True)


if __name__ == "__main__":
    # The installation's processes import these functions by their module's name.
    from benchmarks import cohort_filters

    cohort_filters.main()
