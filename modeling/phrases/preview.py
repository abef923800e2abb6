"""What a task's rules match in train reports, for the lead who is editing them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q

from annotation.core.bulk import among
from annotation.core.chunks import chunked
from annotation.core.permissions import Actor, require_role
from annotation.models import Exposure, FinalLabel, Report, Role, Split, Study, Task, TextVersion, User
from annotation.questions.multiple import SEPARATOR
from annotation.reading import blindness
from annotation.reading.answers import final_labels
from annotation.reading.disclosure import Shows, disclose
from annotation.text.context.phrases import PhraseIndex
from modeling.core.examples import still_usable
from modeling.ml.rulebook import Match, Verdict
from modeling.phrases.queries import Phrases, rulebook_for, with_phrases

# These bound a preview to about a second in a study of any size.
MAX_REPORTS = 2000
MAX_CHARACTERS = 1_500_000
EXCERPTS = 6  # of each group
_MARGIN = 90  # characters on each side of a mention
_STEP = 100
_SET_ASIDE = {
    "negated": "Negated",
    "uncertain": "Uncertain",
    "hypothetical": "Asked about, or hypothetical",
    "historical": "In the past",
    "other_person": "About somebody else",
    "resolved": "Resolved",
    "affirmed": "Not what the question asks, such as an old finding",
}
_SENTENCE_END = re.compile(r"[.!?;]\s|\n\s*\n")


@dataclass(frozen=True)
class Excerpt:
    """A mention in its sentence. `cue_before` and `cue_after` hold words such as "no" that bear on it."""

    report: str
    before: str
    cue_before: str
    phrase: str
    cue_after: str
    after: str
    suggested: str
    final: str | None


@dataclass(frozen=True)
class Group:
    """Mentions that argue for one label or, where `label` is None, that are set aside for one reason."""

    title: str
    label: str | None
    status: str | None
    reports: int
    excerpts: list[Excerpt]


@dataclass(frozen=True)
class Preview:
    reports: int  # how many train reports were read
    complete: bool  # whether those are all that the study has
    labels: dict[str, int]  # how many reports would get each label
    default: str | None  # the label of a report in which nothing counts; None if the task has no rules
    groups: list[Group]
    unmatched: list[str]  # the phrases that were found nowhere
    withheld: bool  # whether excerpts are left out, so that the actor can still read those reports blind


@dataclass(frozen=True, repr=False)
class _Read:
    report: int
    public_id: str
    text: str
    verdict: Verdict


def preview_rules(
    *, actor: Actor, study: Study, task: Task, phrases: Phrases, starter: bool, unblind: bool = False
) -> Preview:
    """Show what rules match, saving nothing.

    The counts are aggregates, but an excerpt reveals a suggestion.
    """
    require_role(actor, study, Role.LEAD)
    draft = with_phrases(task, phrases)
    if several := task.question.takes_several:
        # One reading finds the phrases of every label, if they are taken for a choice with one more label.
        draft = {
            "key": task.key,
            "title": task.title,
            "labels": [{"code": SEPARATOR, "name": ""}, *draft["labels"]],
        }
    rulebook = rulebook_for(study, [draft], [task.key] * starter)
    if not rulebook:
        return Preview(0, True, {}, None, [], [], False)
    texts, complete = _first_train_texts(study)
    reads = [_Read(*text, rulebook.read(text[-1])[task.key]) for text in texts]
    found = _by_group(reads)
    matched = {read.report for mentions in found.values() for read, _ in mentions}
    hidden = _not_to_show(actor, study, matched, unblind)
    chosen = {
        group: _varied([(read, match) for read, match in mentions if read.report not in hidden])
        for group, mentions in found.items()
    }
    shown = {read.report for mentions in chosen.values() for read, _ in mentions}
    if shown:
        disclose(
            actor, study, "model.phrases_previewed", shown, Shows.PREDICTIONS, unblind=unblind, task=task.key
        )
    by_people = final_labels(study).exclude(source=FinalLabel.Source.WITH_MODEL)
    finals = dict(by_people.filter(report__in=shown, task=task).values_list("report", "label"))

    order = [*((code, None) for code in reversed(task.names)), *((None, status) for status in _SET_ASIDE)]
    groups = [
        Group(
            title=task.names[label] if label else _SET_ASIDE[status or ""],
            label=label,
            status=status,
            reports=len(found[label, status]),
            excerpts=[
                _excerpt(read, match, None if several else finals.get(read.report))
                for read, match in chosen[label, status]
            ],
        )
        for label, status in order
        if (label, status) in found
    ]
    ticked = {label: len(mentions) for (label, _), mentions in found.items()}
    given = Counter(ticked if several else (read.verdict.label for read in reads))
    return Preview(
        reports=len(reads),
        complete=complete,
        labels={code: given[code] for code in task.names},
        default="" if several else rulebook.defaults[task.key],
        groups=groups,
        unmatched=_unmatched(draft, reads) if reads else [],
        withheld=bool(hidden) and not unblind and blindness.is_annotator(actor, study),
    )


def _first_train_texts(study: Study) -> tuple[list[tuple[int, str, str]], bool]:
    """Each with its report's id and public id, and whether no train report is left over."""
    train = study.reports.filter(patient__split=Split.TRAIN).order_by("pk")
    ids = list(train.values_list("pk", flat=True)[: MAX_REPORTS + 1])
    texts: list[tuple[int, str, str]] = []
    characters = 0
    for chunk in chunked(ids[:MAX_REPORTS], _STEP):
        current = TextVersion.objects.filter(report__in=chunk, current=True).values_list("pk", flat=True)
        rows = (
            still_usable(list(current)).order_by("report").values_list("report", "report__public_id", "text")
        )
        for row in rows:
            if characters > MAX_CHARACTERS:
                return texts, False
            texts.append(row)
            characters += len(row[-1])
    return texts, len(ids) <= MAX_REPORTS


def _by_group(reads: Sequence[_Read]) -> dict[tuple[str | None, str | None], list[tuple[_Read, Match]]]:
    """By label, or else by status, each report's first mention of that kind."""
    groups = defaultdict(list)
    for read in reads:
        firsts: dict[tuple[str | None, str | None], Match] = {}
        for match in read.verdict.matches:
            firsts.setdefault((match.label, None if match.label else match.status), match)
        for group, match in firsts.items():
            groups[group].append((read, match))
    return dict(groups)


def _not_to_show(actor: Actor, study: Study, report_ids: set[int], unblind: bool) -> set[int]:
    """Disputed reports, whose adjudicator must not learn a model's view, and those still to be read blind."""
    wanted = Q(state=Report.State.DISPUTED)
    if not unblind and isinstance(actor, User) and blindness.is_annotator(actor, study):
        seen = Exists(Exposure.objects.filter(report=OuterRef("pk"), user=actor))
        wanted |= blindness.blind_to(actor, study) | Q(~seen, state=Report.State.POOL)
    return set(Report.objects.filter(wanted, pk__in=among(report_ids)).values_list("pk", flat=True))


def _varied(mentions: Sequence[tuple[_Read, Match]]) -> list[tuple[_Read, Match]]:
    """Reports repeat their stock sentences, so every wording is shown once before any is shown twice."""
    times: Counter[str] = Counter()
    ranks = []
    for read, match in mentions:
        wording = " ".join(read.text[match.shown_start : match.shown_end].lower().split())
        ranks.append(times[wording])
        times[wording] += 1
    return [mentions[place] for place in sorted(range(len(ranks)), key=ranks.__getitem__)[:EXCERPTS]]


def _excerpt(read: _Read, match: Match, final: str | None) -> Excerpt:
    text = read.text
    before = _SENTENCE_END.split(text[max(match.shown_start - _MARGIN, 0) : match.shown_start])
    after = _SENTENCE_END.split(text[match.shown_end : match.shown_end + _MARGIN])
    cut_before = len(before) == 1 and match.shown_start > _MARGIN
    cut_after = len(after) == 1 and match.shown_end + _MARGIN < len(text)
    return Excerpt(
        report=read.public_id,
        before="…" * cut_before + before[-1].lstrip(),
        cue_before=text[match.shown_start : match.start],
        phrase=text[match.start : match.end],
        cue_after=text[match.end : match.shown_end],
        after=after[0].rstrip() + "…" * cut_after,
        suggested=read.verdict.label,
        final=final,
    )


def _unmatched(task: Mapping[str, Any], reads: Sequence[_Read]) -> list[str]:
    """The phrases that match nothing, which are often typos."""
    phrases = [phrase for label in task["labels"] for phrase in label.get("phrases", ())]
    index = PhraseIndex((phrase, phrase) for phrase in phrases)
    found = (
        {
            phrase
            for read in reads
            for _, _, entries in index.every(read.verdict.passage.words)
            for phrase in entries
        }
        if phrases
        else set()
    )
    return [phrase for phrase in phrases if phrase not in found]
