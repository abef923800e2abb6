"""What erasing texts means for the models, experiments and classifications that used them."""

from datetime import datetime

from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from annotation import audit
from annotation.core.locking import needs_lock
from annotation.core.permissions import OPERATOR
from annotation.models import Import, Split, Study, TextVersion
from modeling.core import storage
from modeling.training.embeddings import discard_learnt


@needs_lock
def forget_texts(study: Study, texts: QuerySet[TextVersion]) -> None:
    """Remove what models keep of these texts. Call it before the texts are erased."""
    _flag_versions(study, texts.exclude(report__patient__split=Split.TEST))
    erased = set(texts.values_list("pk", flat=True))
    _erase_predictions(study, texts)
    for experiment in study.experiments.filter(finished_at=None):
        if any(text_id in erased for text_id, _ in experiment.labels):
            experiment.labels = []
            experiment.save(update_fields=["labels"])
            experiment.cells.update(result=None)


def erased_since(study: Study, moment: datetime) -> bool:
    """Whether a training that began then may have read text that is now gone."""
    withdrawn = study.patients.filter(withdrawn_at__gte=moment).exclude(split=Split.TEST)
    undone = Q(state=Import.State.UNDOING) | Q(state=Import.State.UNDONE, progressed_at__gte=moment)
    return withdrawn.exists() or study.imports.filter(undone).exists()


def _erase_predictions(study: Study, texts: QuerySet[TextVersion]) -> None:
    import numpy as np

    from modeling.cohorts.rows import RowLayout

    reports = dict(texts.values_list("pk", "report"))
    for classification in study.classifications.all():
        layout = RowLayout(classification.tasks)
        ranges = classification.chunks.filter(done=True).values_list("pk", "first_report", "last_report")
        touched = [pk for pk, first, last in ranges if any(first <= at <= last for at in reports.values())]
        for pk in touched:
            chunk = classification.chunks.get(pk=pk)
            rows = layout.read(chunk.rows)
            chunk.rows = rows[~np.isin(rows["text"], list(reports))].tobytes()
            chunk.save(update_fields=["rows"])


def _flag_versions(study: Study, texts: QuerySet[TextVersion]) -> None:
    first = texts.aggregate(report_number=Min("report"), arrived=Min("created_at"))
    if first["report_number"] is None:
        return
    discard_learnt(study)
    # A correction is a new text for an old report, so the report's place alone does not tell.
    trained = study.model_versions.filter(
        last_report__gte=first["report_number"], created_at__gte=first["arrived"], flagged_at=None
    )
    if numbers := list(trained.values_list("number", flat=True)):
        for bundle in trained.values_list("bundle", flat=True):
            storage.delete_on_commit(bundle)
        trained.update(flagged_at=timezone.now(), bundle="")
        audit.record(OPERATOR, "model.flagged", study, versions=numbers)
