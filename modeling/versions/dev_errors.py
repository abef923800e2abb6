"""The reports that a model got wrong. They give away final labels, so blindness applies."""

from typing import Any

from annotation.core.permissions import Actor, require_role
from annotation.models import Role, Split, Study, SuggestionSource
from annotation.questions.targets import Target
from annotation.reading import blindness
from annotation.reading.answers import final_labels
from annotation.reading.disclosure import Shows, disclose
from modeling.core.examples import usable_texts


def open_dev_errors(*, actor: Actor, study: Study, source: SuggestionSource, task: Target) -> dict[str, Any]:
    """Show dev errors, most confident first. `withheld` says whether blindness may have hidden some.

    How many errors are among those is not given, since that could tell a reader something of their labels.
    """
    require_role(actor, study, Role.LEAD, Role.ANALYST)
    card = source.scorecards.filter(split=Split.DEV).first()
    found = card.evaluations.get(task.key, {}) if card else {}
    errors, splits = found.get("errors", []), [Split.DEV, *[Split.TRAIN] * found.get("with_train", False)]
    wrong = study.reports.filter(
        public_id__in=[error["id"] for error in errors], hidden=False, excluded=False
    )
    shown = blindness.visible(actor, study, wrong)
    texts = dict(
        usable_texts(study).filter(report__in=shown, current=True).values_list("report__public_id", "text")
    )
    labels = final_labels(study).filter(report__in=shown, task__key=task.question.key)
    finals = {name: task.code_in(label) for name, label in labels.values_list("report__public_id", "label")}
    disclose(
        actor,
        study,
        "model.errors_viewed",
        shown,
        Shows.SUGGESTIONS,
        source=source.pk,
        task=task.question.key,
        reports=len(texts),
    )
    return {
        "errors": [
            {**error, "text": texts[error["id"]], "label_now": finals.get(error["id"])}
            for error in errors
            if error["id"] in texts
        ],
        "withheld": study.reports.filter(
            blindness.blind_to(actor, study), patient__split__in=splits
        ).exists(),
        "with_train": Split.TRAIN in splits,
    }
