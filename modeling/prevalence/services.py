"""Drawing a sample for an estimate of prevalence, and keeping the frame of each sampled batch."""

from annotation.batches.queries import drawable
from annotation.batches.services import Draw, draw_batch
from annotation.core.permissions import Actor
from annotation.models import Batch, Study, SuggestionPolicy
from modeling.models import SampleFrame

SAMPLED = (Batch.Method.RANDOM, Batch.Method.STRATIFIED, Batch.Method.ENRICHED)
SAMPLE_SIZE = 400


def draw_sample(*, actor: Actor, study: Study, size: int, seed: int | None = None) -> Batch:
    """Draw a prevalence sample. Its readers see no suggestions, since their labels check the model."""
    return draw_batch(
        actor=actor,
        study=study,
        draw=Draw(size, seed=seed),
        name="Prevalence sample",
        suggestion_policy=SuggestionPolicy.NONE,
    )


def record_frame(study: Study) -> None:
    """Store what a sampled batch was drawn from. Call it in the transaction that queued the reports."""
    batch = study.batches.select_related("sample_frame").defer("sample_frame__members").order_by("pk").last()
    if not batch or batch.method not in SAMPLED or hasattr(batch, "sample_frame"):
        return
    if not {"last_report", "without_duplicates", "with_sections"} <= batch.frame.keys():
        return  # Random, but not from the whole pool.
    import numpy as np

    from modeling.cohorts.rows import pack_ids

    limits = {name: batch.frame[name] for name in ("without_duplicates", "with_sections")}
    left = drawable(study, **limits).filter(pk__lte=batch.frame["last_report"])
    parts = (left.values_list("pk", flat=True), batch.items.values_list("report", flat=True))
    first, members = pack_ids(np.concatenate([np.fromiter(ids.iterator(10_000), np.int64) for ids in parts]))
    SampleFrame.objects.create(batch=batch, first_report=first, members=members)
