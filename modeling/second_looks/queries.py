"""What became of the labels that were sent for a second look."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, TextChoices, Value, When

from annotation.models import Adjudication, Ruling, Study
from modeling.models import SecondLook


class Outcome(TextChoices):
    WAITING = "waiting"
    KEPT = "kept"
    CHANGED = "changed"
    EXCLUDED = "excluded", "Report excluded"
    # By a lead, or because the label was imported again or its answers were retired.
    CALLED_OFF = "called_off", "Called off"


RULED = (Outcome.KEPT, Outcome.CHANGED)


def looks_of(study: Study) -> QuerySet[Any]:
    """`SecondLook`s, each with its `outcome` and, where that is among RULED, the label it was `ruled`."""
    following = Ruling.objects.filter(
        adjudication__report=OuterRef("report"), task=OuterRef("task"), pk__gt=OuterRef("reopening")
    ).order_by("pk")[:1]
    looks = SecondLook.objects.filter(label_check__study=study).annotate(
        ruled=Subquery(following.values("label")),
        next_kind=Subquery(following.values("adjudication__kind")),
        next_retired=Subquery(following.values("retired")),
    )
    # A ruling that outlives the reopening was made on a later reading, and is no answer to it.
    answered = Q(next_kind=Adjudication.Kind.RULING) & (Q(reopening__retired=False) | Q(next_retired=True))
    return looks.annotate(
        outcome=Case(
            When(answered & Q(ruled=F("label")), then=Value(Outcome.KEPT)),
            When(answered, then=Value(Outcome.CHANGED)),
            When(Q(reopening__retired=True) | Q(next_kind__isnull=False), then=Value(Outcome.CALLED_OFF)),
            When(report__excluded=True, then=Value(Outcome.EXCLUDED)),
            default=Value(Outcome.WAITING),
        )
    )


def awaiting_ruling(study: Study) -> dict[str, list[int]]:
    """The ids of the reports whose second look awaits a ruling, by task key."""
    waiting = defaultdict(list)
    for key, report in looks_of(study).filter(outcome=Outcome.WAITING).values_list("task__key", "report"):
        waiting[key].append(report)
    return waiting


def summary(study: Study) -> dict[str, Any]:
    """Counts of outcomes: in all, for suspects and controls, by task, by the label's source and by check."""
    tallies: defaultdict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
    rows = looks_of(study).values_list("label_check", "control", "task__key", "source", "outcome")
    sources = set()
    for check, control, key, source, outcome, count in rows.annotate(Count("pk")).order_by():
        sources.add(source)
        for group in ((), (control,), ("task", key), ("source", source), ("check", check, control)):
            tallies[group][outcome] += count

    def tally(*group: object) -> dict[str, int]:
        return {"sent": tallies[group].total(), **{name: tallies[group][name] for name in Outcome.values}}

    return {
        "all": tally(),
        "suspects": tally(False),
        "controls": tally(True),
        "tasks": {key: tally("task", key) for key in study.scheme},
        "sources": {source: tally("source", source) for source in sorted(sources)},
        "checks": [
            {
                "id": check.pk,
                "created_at": check.created_at,
                "labels_ranked": check.labels_ranked,
                "labels_doubted": check.labels_doubted,
                "suspects": tally("check", check.pk, False),
                "controls": tally("check", check.pk, True),
            }
            for check in study.label_checks.order_by("-pk")
        ],
    }


def describe_looks(looks: Sequence[Any], visible: set[int]) -> list[dict[str, Any]]:
    """Describe second looks. The model's label is withheld until the ruling, as a lead may adjudicate."""
    return [
        {
            "report": look.report.public_id,
            "task": look.task.key,
            "check": look.label_check_id,
            "outcome": look.outcome,
            "label": look.label,
            "source": look.source,
            **{
                name: getattr(look, name) if look.outcome in RULED else None
                for name in ("ruled", "predicted", "probability", "control")
            },
        }
        for look in looks
        if look.report_id in visible
    ]
