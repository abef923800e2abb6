"""A prompt's answers beside the final labels, for questions of every kind. Test labels are never read."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from annotation.core.bulk import among
from annotation.core.permissions import Actor, require_role
from annotation.models import Report, Role, Split, Study
from annotation.questions import BadAnswer, Question
from annotation.reading import blindness, suggestions
from annotation.reading.disclosure import Shows, disclose
from modeling.core.examples import scorable_labels
from modeling.language.runs import example_patients
from modeling.models import Prompt

MOST_SHOWN = 50
_MOST_CONSIDERED = 900


@dataclass(frozen=True)
class Matches:
    n: int
    same: int

    @property
    def share(self) -> float:
        return self.same / self.n


@dataclass(frozen=True, repr=False)
class Difference:
    question: Question
    # Stored labels.
    final: str
    suggested: str
    quotations: list[str]
    unquoted: bool

    @property
    def in_words(self) -> tuple[str, str]:
        return self.question.display(self.final), self.question.display(self.suggested)


@dataclass(frozen=True, repr=False)
class Disagreement:
    report: str
    text: str
    differences: list[Difference]

    def to_json(self) -> dict[str, Any]:
        tasks = {
            each.question.key: {
                "final": each.question.decode(each.final),
                "suggested": each.question.decode(each.suggested),
                "quotations": each.quotations,
                "unquoted": each.unquoted,
            }
            for each in self.differences
        }
        return {"id": self.report, "text": self.text, "tasks": tasks}


def matches_of(prompt: Prompt, split: str) -> dict[str, Matches]:
    """By task key, on how many labelled reports it has answered, and on how many it gave the final label."""
    asked, same = Counter[str](), Counter[str]()
    for _, question, final, suggested in _pairs(prompt, split):
        asked[question.key] += 1
        same[question.key] += question.agree(final, suggested)
    return {key: Matches(asked[key], same[key]) for key in prompt.study.scheme if asked[key]}


def open_disagreements(*, actor: Actor, study: Study, prompt: Prompt) -> tuple[list[Disagreement], bool]:
    """The first train reports on which it differs, and whether any are left out to keep the actor blind."""
    require_role(actor, study, Role.LEAD, Role.ANALYST)
    differing = defaultdict(list)
    for report, question, final, suggested in _pairs(prompt, Split.TRAIN):
        if not question.agree(final, suggested):
            differing[report].append((question, final, suggested))
    visible = blindness.visible(
        actor, study, Report.objects.filter(pk__in=among([*differing][:_MOST_CONSIDERED]))
    )
    shown = list(visible.order_by("public_id").values_list("pk", flat=True)[:MOST_SHOWN])
    if shown:
        event = "prompt.disagreements_viewed"
        disclose(actor, study, event, shown, Shows.SUGGESTIONS, source=prompt.source_id, reports=len(shown))
    answered = prompt.source.suggestions.filter(text_version__report__in=shown, text_version__current=True)
    found = []
    for suggestion in answered.select_related("text_version__report").order_by(
        "text_version__report__public_id"
    ):
        text, answers = suggestion.text_version, suggestions.unpack(suggestion)
        differences = [
            Difference(
                question,
                final,
                suggested,
                [text.text[span["start"] : span["end"]] for span in answers[question.key]["evidence"]],
                answers[question.key].get("unquoted", False),
            )
            for question, final, suggested in differing[text.report_id]
        ]
        found.append(Disagreement(text.report.public_id, text.text, differences))
    blind = study.reports.filter(blindness.blind_to(actor, study), patient__split=Split.TRAIN)
    return found, blind.exists()


def _pairs(prompt: Prompt, split: str) -> Iterator[tuple[int, Question, str, str]]:
    """The report, question, final label and prompt's label, wherever there are both."""
    study = prompt.study
    labels = scorable_labels(study).filter(report__patient__split=split, report__hidden=False)
    labels = labels.exclude(report__patient__in=example_patients(prompt)).filter(
        report__text_versions__current=True, report__text_versions__suggestions__source=prompt.source_id
    )
    columns = ("report", "task__key", "label", "report__text_versions__suggestions__labels")
    for report, key, final, answers in labels.order_by("report", "task").values_list(*columns).iterator():
        question = study.scheme[key].question
        try:
            yield report, question, final, question.encode(answers[key])
        except (BadAnswer, KeyError):  # The question did not apply, or the scheme has changed since.
            continue
