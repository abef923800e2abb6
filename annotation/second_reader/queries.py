"""What a model's second readings saved and cost, in figures and in sentences."""

from collections import defaultdict
from typing import TypedDict

from django.db.models import Count, F, OuterRef, QuerySet, Subquery

from annotation.models import Answer, FinalLabel, ModelReading, Round, Split, Study
from annotation.stats.shapes import Statistic
from annotation.stats.wording import interval, number, plural

Outcome = ModelReading.Outcome


class SecondReader(TypedDict):
    enabled: bool
    check_percent: int
    # The names of the models that have read.
    models: list[str]
    # Reports, by what came of comparing their first reading with the model's.
    outcomes: dict[str, int]
    readings_saved: int
    # Of the readings that training reports would have had by now without the model.
    share_saved: float | None
    # The share of checked reports on which the reader and the model were wrong together, on any task.
    error: Statistic
    error_by_task: dict[str, Statistic]


def figures(study: Study) -> SecondReader:
    from annotation.stats.checks import error_share  # It loads NumPy, which start-up does without.

    readings, outcomes, checks = _readings(study), _outcomes(study), _checks(study)
    saved = outcomes[Outcome.STOOD]
    by_people = study.annotations.filter(
        round__kind__in=Round.DECIDING, report__patient__split=Split.TRAIN, report__excluded=False
    )
    answered = readings.exclude(outcome=Outcome.UNANSWERED).values("source")
    return {
        "enabled": study.second_reader,
        "check_percent": study.check_percent,
        "models": [each.name for each in study.suggestion_sources.filter(pk__in=answered).order_by("pk")],
        "outcomes": outcomes,
        "readings_saved": saved,
        "share_saved": saved / (saved + by_people.count()) if any(outcomes.values()) else None,
        "error": error_share([(any(wrong.values()), chance) for wrong, chance in checks]),
        "error_by_task": {
            key: error_share([(wrong[key], chance) for wrong, chance in checks if key in wrong])
            for key in study.scheme
        },
    }


def _readings(study: Study) -> QuerySet[ModelReading]:
    return study.model_readings.filter(round__report__excluded=False)


def _outcomes(study: Study) -> dict[str, int]:
    counts = _readings(study).values_list("outcome").annotate(Count("pk"))
    return dict.fromkeys(Outcome.values, 0) | dict(counts)


def _checks(study: Study) -> list[tuple[dict[str, bool], float]]:
    """For each check that has been read: by task, whether the model's answer fell; and its chance.

    A label in dispute counts as fallen until it is ruled on. Leaving it out would hide the newest errors,
    since a check that finds nothing ends at once.
    """
    final = FinalLabel.objects.filter(
        report=OuterRef("annotation__report"), task=OuterRef("task"), current=True
    )
    agreed_with = Answer.objects.filter(
        annotation__round__model_reading__study=study,
        annotation__round__model_reading__outcome=Outcome.CHECKED,
        annotation__round__open=False,
        annotation__report__excluded=False,
        annotation__created_at__lte=F("annotation__round__model_reading__created_at"),
        revision=1,
        retired="",
    )
    found: defaultdict[tuple[int, int], dict[str, bool]] = defaultdict(dict)
    for round_id, percent, key, label, stands in agreed_with.values_list(
        "annotation__round",
        "annotation__round__model_reading__check_percent",
        "task__key",
        "label",
        Subquery(final.values("label")),
    ):
        question = study.scheme[key].question
        found[round_id, percent][key] = stands is None or question.consensus([label, stands], 2) is None
    return [(wrong, percent / 100) for (_, percent), wrong in found.items()]


def saved_sentence(found: SecondReader) -> str:
    share = f", or {found['share_saved']:.1%} of those of training reports" if found["readings_saved"] else ""
    return f"The model saved {plural(found['readings_saved'], 'reading')}{share}."


def error_sentence(found: SecondReader) -> str:
    error = found["error"]
    if error["value"] is None:
        return "No check has been read yet, so the error in labels that rest on the model is unknown."
    return (
        f"In {plural(error['n'], 'random check')}, the reader and the model had agreed on a wrong or still "
        f"disputed label in {number(error['value'], 'share')} of reports "
        f"(95% interval {interval(error, 'share')})."
    )


def agreement_note(study: Study) -> str:
    """What agreement between people rests on once a model has chosen what they both read. Else empty."""
    outcomes = _outcomes(study) if study.second_reader_since else {}
    if not (stood := outcomes.get(Outcome.STOOD)):
        return ""
    return (
        f"Agreement is between people only. It lacks {plural(stood, 'training report')} on which a model "
        f"agreed with the only reader, while a second person was asked for {outcomes[Outcome.DIFFERED]:,} "
        f"on which it disagreed and {outcomes[Outcome.CHECKED]:,} as a random check. So it leans toward "
        "hard reports, and is probably too low."
    )
