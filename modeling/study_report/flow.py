"""From the rows read to the final labels, with everything that left on the way."""

from collections import Counter

from django.db.models import Count
from django.utils.text import capfirst

from annotation.core.counts import reports_by_state
from annotation.importing.queries import skipped_rows
from annotation.models import Batch, Exclusion, Import, ImportedChunk, Report, Study
from annotation.reading.answers import final_labels
from annotation.stats.wording import plural
from annotation.writers.documents import Cell, PrintedTable
from modeling.active_learning.queries import BY_LOT
from modeling.study_report.parts import Blank, FlowBox, Part, Subject, listed, not_done, was

State = Report.State
TITLE = "From rows read to final labels"
# A skipped row's own reason may quote the file, so only its kind is told.
_SKIPPED = {
    "text is empty": "with no text",
    "id is empty": "with no id",
    "is longer than": "too long",
    "has withdrawn": "of a patient who had withdrawn",
    "withdraws it": "retracted by the source",
    "later version": "replaced by a later row",
    "preliminary": "preliminary, after the final report",
    # Imports made by 1.0 stored the word "split".
    **dict.fromkeys(["its set is", "already belongs to the", "split"], "at odds with the patient's set"),
    "another patient": "at odds with the report's patient",
}
_MALFORMED = "malformed or otherwise unusable"
# By their names in a batch's frame.
_LIMITS = {
    "one_per_patient": "one report per patient",
    "without_duplicates": "without near-duplicates",
    "where": "among reports that passed a filter",
    "with_sections": "among reports with the chosen sections",
}


def part(subject: Subject) -> Part:
    study = subject.study
    states = reports_by_state(study)
    imports = list(study.imports.filter(kind=Import.Kind.REPORTS))
    withdrawals = study.audit_events.filter(event="patient.withdrawn").values_list("details", flat=True)
    withdrawn = sum(details["reports"] for details in withdrawals)
    undone = ImportedChunk.objects.filter(of__study=study, of__state=Import.State.UNDONE)
    # What an undone import brought never entered the study, even if a patient had withdrawn some of it.
    withdrawn -= sum(map(len, undone.values_list("created_reports", flat=True)))
    read, entered = sum(each.read for each in imports), states.total() + withdrawn
    if not read and not entered:
        return not_done("flow", TITLE, "The study has no reports yet. Import some first.")

    stages = [FlowBox(entered, "reports entered the study")]
    if read:
        changes = _between_files_and_study(imports)
        otherwise = entered - read - sum(count for count, _ in changes)
        changes.append(
            (otherwise, "added without a file" if otherwise > 0 else "erased by an unfinished undo")
        )
        stages = [
            FlowBox(read, f"rows read in {plural(len(imports), 'import')}"),
            FlowBox(entered, stages[0].words, changes),
        ]
    standing = Exclusion.objects.filter(report__study=study, report__state=State.EXCLUDED, lifted_at=None)
    reasons = Counter(dict(standing.values_list("reason").annotate(Count("pk"))))
    left = [
        (-withdrawn, "erased when their patient withdrew"),
        *(
            (-count, f"excluded: {Exclusion.Reason(why).label.lower()}")
            for why, count in reasons.most_common()
        ),
        (-states[State.HIDDEN], "held back for a suspected leak of an identifier"),
    ]
    cohort = states.total() - states[State.EXCLUDED] - states[State.HIDDEN]
    waiting = [
        (-states[State.READING], "still being read"),
        (-states[State.DISPUTED], "awaiting adjudication"),
    ]
    stages += [
        FlowBox(cohort, "reports in the cohort", left),
        FlowBox(
            cohort - states[State.POOL], "taken for labelling", [(-states[State.POOL], "left unassigned")]
        ),
        FlowBox(states[State.FINAL], "with final labels", waiting),
    ]
    stages = [FlowBox(s.count, s.words, [change for change in s.changes if change[0]]) for s in stages]
    rows: list[list[Cell]] = []
    for stage in stages:
        rows += [[f"{'Plus' if n > 0 else 'Less'}: {words}", n] for n, words in stage.changes]
        rows.append([stage.words.capitalize(), stage.count])

    unfinished = final_labels(study).filter(report__state__in=(State.POOL, State.READING, State.DISPUTED))
    partly = unfinished.values("report").distinct().count()
    said = (
        [f"{plural(partly, 'further report')} had a final label for only some questions."] if partly else []
    )
    batches = list(_batches(study))
    return Part(
        "flow",
        TITLE,
        said,
        [PrintedTable("flow", "The flow of reports", ["Step", "Reports"], rows), _batch_table(batches)],
        _methods(study, entered, cohort, states, batches),
        stages,
    )


def _between_files_and_study(imports: list[Import]) -> list[tuple[int, str]]:
    kept = [each for each in imports if each.state != Import.State.UNDONE]
    skipped = Counter(
        next((kind for sign, kind in _SKIPPED.items() if sign in row.reason), _MALFORMED)
        for each in kept
        for row in skipped_rows(each)
    )
    return [
        (
            -sum(each.read for each in imports if each.state == Import.State.UNDONE),
            "in imports that were undone",
        ),
        *((-count, f"skipped: {kind}") for kind, count in skipped.most_common()),
        (-sum(each.unchanged for each in kept), "already in the study"),
        (-sum(each.updated for each in kept), "updates of a report already in the study"),
    ]


def _batches(study: Study) -> list[tuple[Batch, int]]:
    """The batches that queued reports, with how many each still holds."""
    batches = study.batches.filter(kind=Batch.Kind.READING).order_by("pk")
    return [(batch, size) for batch in batches if (size := batch.items.filter(returned_at=None).count())]


def _how(batch: Batch) -> str:
    frame = batch.frame
    if frame.get("chosen_by") == BY_LOT:
        return "at random from the training reports, without near-duplicates, to start active learning"
    words = {
        "import": "as whole imports",
        "random": "at random",
        "stratified": f"at random within groups by {frame.get('column')}",
        "enriched": "from reports that matched chosen ICD codes or keywords and from controls that did not",
        "active": "by active learning, as the training reports that a model was least sure of",
    }.get(batch.method, "by choice, not by sampling")
    if batch.method != Batch.Method.ACTIVE and frame.get("splits"):
        words += f" from the {listed(frame['splits'])} reports"
    return words + "".join(f", {limit}" for name, limit in _LIMITS.items() if frame.get(name))


def _batch_table(batches: list[tuple[Batch, int]]) -> PrintedTable:
    """The table of batches. Those drawn alike share a row, since active learning makes one at each step."""
    alike: dict[tuple[str, int, float], list[tuple[Batch, int]]] = {}
    for batch, size in batches:
        alike.setdefault((_how(batch), batch.readers, batch.double_read_percent), []).append((batch, size))
    rows: list[list[Cell]] = [
        [
            capfirst(how),
            str(readers) if percent == 100 or readers == 1 else f"{readers} for {percent:g}%, else 1",
            len(each),
            max(batch.frame.get("pool", 0) for batch, _ in each) or None,
            sum(size for _, size in each),
        ]
        for (how, readers, percent), each in alike.items()
    ]
    columns = ["Taken", "Readers planned", "Batches", "Largest frame", "Reports"]
    return PrintedTable("batches", "How reports were put before readers", columns, rows, words=2)


def _methods(
    study: Study, entered: int, cohort: int, states: Counter[str], batches: list[tuple[Batch, int]]
) -> list[str]:
    if study.synthetic:
        methods = [f"The study used {plural(entered, 'synthetic report')}, which describe no real patient."]
    else:
        methods = [
            f"The study took in {plural(entered, 'report')} from",
            Blank("the source, setting and dates, and the criteria of eligibility."),
            "It was",
            Blank("approved or exempted by which board, with what consent or waiver"),
            f"(protocol {study.protocol})." if study.protocol else Blank("protocol number."),
        ]
    if cohort < entered:
        methods.append(f"Of these reports {was(entered - cohort)} excluded, withdrawn or held back.")
    taken: Counter[str] = Counter()
    for batch, size in batches:
        taken[_how(batch)] += size
    if taken:
        ways = listed(f"{how} (n = {size:,})" for how, size in taken.items())
        methods.append(f"Reports were queued for labelling {ways}.")
    methods.append(f"Labelling was complete for {states[State.FINAL]:,} of the {cohort:,} in the cohort.")
    return [*methods, Blank("How the sample size was chosen.")]
