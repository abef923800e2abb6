"""Who labelled, what they could see, and how their differences were settled."""

from collections import Counter
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.models import Adjudication, Annotation, Answer, FinalLabel, Round, Study
from annotation.reading.answers import final_labels
from annotation.stats.wording import plural
from annotation.writers.documents import Cell, PrintedTable
from modeling.second_looks import queries as second_looks
from modeling.study_report.parts import Blank, Part, Subject, listed, not_done, times, was

TITLE = "Readers, blinding and adjudication"
Source = FinalLabel.Source
_SOURCES = {
    Source.AGREED: "agreed by readers",
    Source.ADJUDICATED: "adjudicated",
    Source.SINGLE: "from a single reader",
    Source.IMPORTED: "imported as final",
    Source.WITH_MODEL: "from one reader with whom a model agreed",
}
_CHECKS = {
    Round.Kind.CALIBRATION: "in calibration",
    Round.Kind.GOLD: "of hidden gold reports",
    Round.Kind.REPEAT: "of hidden repeats",
}


def part(subject: Subject) -> Part:
    study = subject.study
    standing = Answer.objects.filter(annotation=OuterRef("pk"), retired="")
    readings = study.annotations.filter(Exists(standing), report__excluded=False)
    readers = list(
        readings.filter(round__kind__in=Round.DECIDING)
        .values("annotator")
        .annotate(
            readings=Count("pk"),
            brought_in=Count("pk", filter=Q(imported=True)),
            with_suggestion=Count("pk", filter=Q(assisted=True)),
        )
        .order_by("-readings", "annotator")
    )
    found = (
        final_labels(study).filter(report__hidden=False).values_list("task", "source").annotate(Count("pk"))
    )
    by_task = Counter({(task, source): count for task, source, count in found})
    if not readers and not by_task:
        return not_done("readers", TITLE, "Nothing has been labelled yet.")

    rows: list[list[Cell]] = [
        [f"Reader {number}", reader["readings"], reader["brought_in"], reader["with_suggestion"]]
        for number, reader in enumerate(readers, 1)
    ]
    sources = [source for source in _SOURCES if source != Source.WITH_MODEL or study.second_reader_since]
    tables = [
        PrintedTable(
            "readers",
            "Readings that count toward final labels",
            ["Reader", "Readings", "Imported", "With a suggestion shown"],
            rows,
            notes=["Readings of excluded reports, and retired ones, are left out."],
            empty="The study records no readings: its final labels were imported or ruled.",
        ),
        PrintedTable(
            "label-sources",
            "Where the final labels came from",
            ["Task", *(source.label for source in sources)],
            [[task.title, *(by_task[task.pk, s] for s in sources)] for task in study.scheme.values()],
        ),
    ]
    looked_again, looks = _second_looks(study)
    tables.append(looks)
    said = [*_blinding(study, readers), *_history(readings), *_adjudication(study), *looked_again]
    checks = dict(readings.filter(round__kind__in=_CHECKS).values_list("round__kind").annotate(Count("pk")))
    if checks:
        made = listed(
            f"{plural(checks[kind], 'reading')} {words}" for kind, words in _CHECKS.items() if kind in checks
        )
        said.append(f"Readers were checked by {made}, which decided no label.")
    totals = {
        words: sum(n for (_, s), n in by_task.items() if s == source) for source, words in _SOURCES.items()
    }
    tasks = listed(f"“{task.title}”" for task in study.scheme.values())
    methods = [f"Readers answered {plural(len(study.scheme), 'question')}: {tasks}."]
    if readers and not study.synthetic:
        methods.append(
            Blank("The readers' qualifications and training, and what clinical information they had.")
        )
    methods += said
    methods += [
        f"Readings of “{task.title}” that differed by no more than {task.question.display(repr(tolerance))} "
        "agreed, and their mean was final."
        for task in study.scheme.values()
        if readers and (tolerance := task.settings.get("tolerance"))
    ]
    if by_task:
        origins = listed(f"{was(count)} {words}" for words, count in totals.items() if count)
        methods.append(f"Of {plural(by_task.total(), 'final label')}, {origins}.")
    if totals[_SOURCES[Source.IMPORTED]]:
        methods.append(Blank("Who made the imported final labels, and how."))
    return Part(
        "readers", TITLE, [sentence for sentence in said if not isinstance(sentence, Blank)], tables, methods
    )


def has_simulated_readers(study: Study) -> bool:
    """Whether any reader is named as simulated. Synthetic reports alone do not show that."""
    return study.synthetic and study.memberships.filter(user__username__startswith="simulated-").exists()


def _history(readings: QuerySet[Annotation]) -> list[str]:
    shown = readings.filter(round__kind__in=Round.DECIDING, assignment__earlier_shown__isnull=False).count()
    said = f"In {plural(shown, 'reading')} the reader also had the patient's earlier reports, unlabelled."
    return [said] if shown else []


def _blinding(study: Study, readers: list[dict[str, Any]]) -> list[str]:
    if not readers:
        return []
    total, imported, assisted = (
        sum(r[key] for r in readers) for key in ("readings", "brought_in", "with_suggestion")
    )
    who = plural(len(readers), "simulated reader" if has_simulated_readers(study) else "reader")
    said = [f"In all, {who} gave {plural(total, 'reading')}."]
    if imported < total:
        said.append(
            "In Overread, a report's first readers answered without sight of each other's answers or of its "
            "final labels."
        )
    if again := study.annotations.filter(round__kind=Round.Kind.REREAD, report__excluded=False).count():
        said.append(f"The study had {plural(again, 'reading')} of reports that were sent to be read anew.")
    if imported:
        said.append(
            f"Of the readings {was(imported)} imported, and Overread cannot vouch for their blinding."
        )
        said += [] if study.synthetic else [Blank("How the imported readings were made.")]
    if assisted:
        said.append(
            f"A model's suggestion was on show in {plural(assisted, 'reading')} ({assisted / total:.1%})."
        )
    elif imported < total:
        said.append(f"No reader was shown a model's suggestion{' in Overread' * bool(imported)}.")
    revised = Answer.objects.filter(annotation__study=study, current=True, independent=False, retired="")
    if changed := revised.values("annotation").distinct().count():
        said.append(
            f"{plural(changed, 'reading')} held answers given or changed after unblinding or a ruling, "
            "which agreement ignores."
        )
    if revisions := study.guidelines.exclude(changed_tasks=[]).count():
        said.append(f"The guideline was changed in substance {times(revisions)}.")
    return said


def _adjudication(study: Study) -> list[str]:
    rulings = Adjudication.objects.filter(
        report__study=study, report__excluded=False, kind=Adjudication.Kind.RULING
    )
    own = Exists(Annotation.objects.filter(report=OuterRef("report"), annotator=OuterRef("actor")))
    counts = rulings.aggregate(reports=Count("report", distinct=True), people=Count("actor", distinct=True))
    if not counts["reports"]:
        return []
    rule = (
        "all of its readers"
        if study.consensus == Study.Consensus.UNANIMITY
        else "more than half of its readers"
    )
    who = plural(counts["people"], "simulated adjudicator" if has_simulated_readers(study) else "adjudicator")
    said = [
        f"A question was agreed when {rule} gave one answer and none was unsure.",
        f"In all, {who} ruled on {plural(counts['reports'], 'report')}, with any readers' answers in view.",
    ]
    if read_too := rulings.filter(own).values("report").distinct().count():
        said.append(f"On {read_too:,} of these the adjudicator had also been a reader.")
    return said


def _second_looks(study: Study) -> tuple[list[str], PrintedTable]:
    found = second_looks.summary(study)
    kinds = {"Doubted by a model": found["suspects"], "Random controls": found["controls"]}
    rows: list[list[Cell]] = [
        [kind, n["sent"], n["changed"], n["kept"], n["sent"] - n["changed"] - n["kept"]]
        for kind, n in kinds.items()
        if n["sent"]
    ]
    columns = ["Train labels", "Sent", "Changed", "Kept", "Not ruled on"]
    table = PrintedTable("second-looks", "Second looks at final labels", columns, rows)
    if not rows:
        return [], table
    suspects, controls, every = found["suspects"]["sent"], found["controls"]["sent"], found["all"]
    sentence = (
        f"Out-of-fold predictions picked {plural(suspects, 'final training label')} for a second look"
        + f", beside {controls:,} picked at random" * bool(controls)
        + f"; {was(every['changed'])} changed and {every['kept']:,} kept. No validation or test label was "
        "picked."
    )
    return [sentence], table
