"""Drawing a sample for an estimate of prevalence, and keeping the frame of each sampled batch."""

from collections.abc import Sequence

from annotation.batches.services import Draw, draw_batch
from annotation.core.permissions import Actor
from annotation.models import Batch, Study, SuggestionPolicy
from modeling.models import SampleFrame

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


def record_frame(batch: Batch, report_ids: Sequence[int]) -> None:
    """Store what a sampled batch was drawn from."""
    import numpy as np

    from modeling.cohorts.rows import pack_ids

    first, members = pack_ids(np.asarray(report_ids, np.int64))
    SampleFrame.objects.create(batch=batch, first_report=first, members=members)
