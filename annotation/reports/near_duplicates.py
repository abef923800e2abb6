"""Flagging a report that nearly repeats an earlier one of the same patient, as copied-forward notes do."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Count

from annotation.core.chunks import chunked
from annotation.models import Likeness, Report, TextVersion
from annotation.text import likeness

# Bounds the work for a patient with thousands of notes.
COMPARED_WITH = 200


def flag_near_duplicates(patient_ids: Collection[int]) -> set[int]:
    """Look at these patients' reports whose text is new, and return the ids of those now flagged."""
    counts = Report.objects.filter(patient__in=patient_ids).values("patient").annotate(reports=Count("pk"))
    patients = list(counts.filter(reports__gt=1).values_list("patient", flat=True))
    if not patients:
        return set()
    known = Likeness.objects.filter(report__patient__in=patients)
    known.filter(text_version__current=False).delete()
    earlier: defaultdict[int, list[tuple[int, bytes]]] = defaultdict(list)
    for patient, report, packed in known.order_by("pk").values_list("report__patient", "report", "sketch"):
        earlier[patient].append((report, bytes(packed)))

    texts = TextVersion.objects.filter(report__patient__in=patients, current=True, report__likeness=None)
    new: defaultdict[int, list[tuple[int, int, likeness.Sketch]]] = defaultdict(list)
    for patient, report, version, text in texts.order_by("report").values_list(
        "report__patient", "report", "pk", "text"
    ):
        new[patient].append((report, version, likeness.sketch(text)))

    rows = []
    for patient, reports in new.items():
        sketches = [(report, likeness.unpack(packed)) for report, packed in earlier[patient][-COMPARED_WITH:]]
        for report, version, sketch in reports:
            row = Likeness(report_id=report, text_version_id=version, sketch=likeness.pack(sketch))
            latest_first = (pair for pair in reversed(sketches[-COMPARED_WITH:]) if pair[0] < report)
            if match := likeness.first_near_duplicate(sketch, latest_first):
                row.repeats_id, row.similarity = match
            sketches.append((report, sketch))
            rows.append(row)
    for chunk in chunked(rows):
        Likeness.objects.bulk_create(chunk)
    return {row.report_id for row in rows if row.repeats_id}
