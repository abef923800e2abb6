"""Models against baselines. It shows stored scores only, so it never takes a look at the test set."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from annotation.models import Split, Study, SuggestionSource
from annotation.questions.targets import Target
from annotation.stats.wording import plural
from annotation.writers.documents import Cell, PrintedTable
from modeling.ml.presets import AUTO, PHRASES, TITLES
from modeling.models import Scorecard
from modeling.study_report import small_cells
from modeling.study_report.parts import Blank, Part, Subject, estimate, listed, not_done, span
from modeling.versions.comparisons import comparisons_of
from modeling.versions.kinds import kind_of
from modeling.versions.queries import versions_of
from modeling.versions.score_queries import presentable, readers_agreement, scorecards_of, unedited_tasks

TITLE = "Models against baselines"
_OVERALL = ("accuracy", "macro_f1", "kappa")


def _scored_on(card: Scorecard) -> str:
    with_train = [bool(found.get("with_train")) for found in card.evaluations.values() if found["n"]]
    if not any(with_train):
        return Split(card.split).label.lower()
    exception = "" if all(with_train) else " (validation alone, for questions with edited rules)"
    return f"training and validation{exception}"


def part(subject: Subject) -> Part:
    study, source = subject.study, subject.source
    looks = _looks(study)
    if source is None:
        absent = not_done("models", TITLE, "The study has no model.")
        absent.tables.append(looks)
        return absent
    cards = scorecards_of(source)
    scored = [
        split for split in (Split.TEST, Split.DEV) if split in cards and _scored_tasks(study, cards[split])
    ]
    card = cards[scored[0]] if scored else None
    looked = f"Overread counted {plural(len(looks.rows), 'use')} of the test set, over all models."
    methods = _origin(source)
    if card is None:
        said = [f"This is about {kind_of(source).in_words}, which has not been scored on the study's labels."]
        methods.append("Predictions were not scored on this study's labels.")
        return Part("models", TITLE, said, [looks], methods)

    over = span(found["n"] for _, found in _scored_tasks(study, card))
    said = [
        f"These are the scores of {kind_of(source).in_words} on the {_scored_on(card)} reports, as of "
        f"{card.scored_at:%Y-%m-%d}.",
        looked,
    ]
    methods.append(
        f"Predictions were scored on {over} {_scored_on(card)} reports by accuracy, average (macro) F1, "
        "Cohen's kappa with the final labels, and each label's sensitivity, specificity and predictive "
        "values, with 95% intervals from resampling patients."
    )
    if card.split == Split.DEV:
        tuned = kind_of(source).tuned_here
        caveat = ", and scores on the validation set, which guided its choice, are optimistic" * tuned
        said.insert(1, f"It has not been scored on the test set{caveat}. A lead can score it on its page.")
        methods.append(f"Predictions were not scored on the test set{caveat}.")
    tables = [
        _comparison(subject, source, card),
        _differences(study, card),
        *_comparisons(study, source),
        _by_label(subject, card),
        _confusion(subject, card),
        _by_subgroup(subject, card),
        looks,
    ]
    return Part("models", TITLE, said, tables, [*methods, looked])


def _origin(source: SuggestionSource) -> list[str]:
    kind = kind_of(source)
    if kind.prompt:
        return []  # The part before this one describes it.
    if kind.made_elsewhere:
        return [
            f"Predictions came from {kind.in_words}, which was made outside this study.",
            Blank("What that model is, and whether it had seen any of these reports."),
        ]
    summary = source.version.summary
    settings = summary["settings"]
    tasks = [task for task in summary["tasks"].values() if task["model"] != PHRASES]
    if not tasks:
        return _rules(source)
    if not summary["corpus_reports"]:
        return ["Reports were labelled by a search for keywords, with no training and no regard to negation."]
    served = listed(sorted({TITLES.get(task["model"], task["model"]) for task in tasks}))
    methods = [
        f"A classifier ({served}) was trained in Overread on {summary['train_reports']:,} distinct "
        f"training reports with seed {settings['seed']}. Its vocabulary came from "
        f"{summary['corpus_reports']:,} reports, none of them in the test set."
    ]
    if encoder := settings.get("encoder"):
        use = "was fine-tuned" if settings["fine_tune"] else "was kept frozen, under a logistic regression"
        methods.append(f"The pretrained encoder {encoder} read each report whole, in windows, and {use}.")
    if settings["model"] == AUTO:
        ways = {"dev": "on the validation set"}
        how = " or ".join(sorted({ways.get(task["chosen_by"], "by cross-validation") for task in tasks}))
        methods.append(f"For each question the best of several candidates was chosen {how}.")
    if teacher := source.version.teacher:
        methods.append(
            f"It also learnt from {plural(source.version.taught_reports, 'further training report')} as "
            f"labelled by {kind_of(teacher).in_words}. Those labels were never final labels, "
            "and scored nothing."
        )
    methods += _rules(source)
    if baselines := [
        TITLES[name] for name in settings["baselines"] if any(name in t["others"] for t in tasks)
    ]:
        methods.append(f"The baselines were: {listed(baselines)}.")
    if source.version.flagged_at:
        methods.append("Some of the reports that it learnt from have since been erased from the study.")
    if (versions := versions_of(source.study).count()) > 1:
        methods.append(f"It is number {source.version.number} of the study's {versions:,} model versions.")
    return methods


def _rules(source: SuggestionSource) -> list[str]:
    """What the methods say of the tasks that rules answer. Nothing, if there are none."""
    study, answered = source.study, source.version.summary["tasks"]
    ruled = [task for key, task in study.targets.items() if answered.get(key, {}).get("model") == PHRASES]
    if not ruled:
        return []
    methods = [
        f"Labels for {listed([f'“{task.title}”' for task in ruled])} came from rules that match phrases and "
        "allow for negation, uncertainty, history and other people. They learnt from no label."
    ]
    unedited = unedited_tasks(study)
    if any(task.key not in unedited for task in ruled):
        methods.append("Their phrases were edited in sight of training reports, but of no test report.")
    return methods


def _scored_tasks(study: Study, card: Scorecard) -> list[tuple[Target, Mapping[str, Any]]]:
    scored = ((task, card.evaluations.get(key)) for key, task in study.targets.items())
    return [(task, presentable(found)) for task, found in scored if found and found["n"]]


def _comparison(subject: Subject, source: SuggestionSource, card: Scorecard) -> PrintedTable:
    study = subject.study
    outside = Scorecard.objects.filter(source__study=study, source__outside=True, split=card.split)
    rivals = list(outside.exclude(pk=card.pk).select_related("source").order_by("source"))

    def models(task: Target) -> Iterator[tuple[str, Mapping[str, Any]]]:
        own = source.name if source.outside else source.version.summary["tasks"][task.key]["model"]
        yield f"{TITLES.get(own, own)} (reported)", card.evaluations[task.key]
        others = card.others.get(task.key, {})
        for name in sorted(others, key=lambda name: -(others[name]["macro_f1"]["value"] or 0)):
            yield TITLES.get(name, name), others[name]
        for rival in rivals:
            if task.key in rival.evaluations:
                yield f"{rival.source.name} (outside)", rival.evaluations[task.key]

    rows: list[list[Cell]] = []
    readers = readers_agreement(study)
    for task, _ in _scored_tasks(study, card):
        for name, found in models(task):
            rows.append(
                [task.title, name, found["n"], *(estimate(presentable(found)[each]) for each in _OVERALL)]
            )
        if between := readers.get(task.key):
            agreed, kappa = estimate(between["percent_agreement"]), estimate(between["cohen_kappa"])
            rows.append([task.title, "Between readers", between["n"], agreed, estimate(None), kappa])
    notes = ["A model's kappa is with the final labels."]
    if readers:
        notes.append("The readers' figures are with each other, over every report that two of them read.")
    if rivals:
        notes.append("Outside models were scored apart, and may have met other reports.")
    columns = ["Task", "Model", "Reports", "Accuracy", "Macro F1", "Kappa"]
    return PrintedTable("models", f"Models and baselines on {_scored_on(card)}", columns, rows, 2, notes)


def _comparisons(study: Study, source: SuggestionSource) -> list[PrintedTable]:
    """The latest comparison that a lead has asked for between this model and each other, if any."""
    latest = {
        (frozenset((job.result["first"], job.result["second"])), job.result["split"]): job.result
        for job in comparisons_of(study).reverse()
        if source.address in (job.result["first"], job.result["second"])
    }
    rows: list[list[Cell]] = [
        [
            task.title,
            " less ".join(result["titles"]),
            "Training and validation" if found["with_train"] else Split(result["split"]).label,
            found["difference"]["n"],
            *(estimate(found["difference"][name]) for name in _OVERALL),
        ]
        for key, task in study.targets.items()
        for result in latest.values()
        if (found := result["tasks"].get(key))
    ]
    columns = ["Task", "Models", "On", "Reports", "Accuracy", "Macro F1", "Kappa"]
    title, notes = "Paired differences between models", ["Both models were scored on the same reports."]
    return [PrintedTable("model-comparisons", title, columns, rows, 3, notes)] if rows else []


def _differences(study: Study, card: Scorecard) -> PrintedTable:
    rows: list[list[Cell]] = [
        [task.title, TITLES.get(found["baseline"], found["baseline"]), estimate(found["whole"]["difference"])]
        for task, _ in _scored_tasks(study, card)
        if (found := card.subgroups.get(task.key)) and found["baseline"]
    ]
    notes = [
        "These intervals come from resampling alone, so they are too narrow where few predictions differ."
    ]
    title = "The reported model less the best baseline, on the same reports"
    return PrintedTable(
        "model-differences", title, ["Task", "Best baseline", "Difference in macro F1"], rows, 2, notes
    )


def _by_label(subject: Subject, card: Scorecard) -> PrintedTable:
    rows: list[list[Cell]] = []
    for task, found in _scored_tasks(subject.study, card):
        labels = {code: found["labels"][code] for code in task.names if code in found["labels"]}
        cases = small_cells.hide([[scores["cases"]] for scores in labels.values()], subject.min_cell)
        for (code, scores), [count] in zip(labels.items(), cases, strict=True):
            shown = scores if scores["cases"] >= subject.min_cell else {}
            figures = (
                estimate(shown.get(name)) for name in ("sensitivity", "specificity", "ppv", "npv", "auc")
            )
            rows.append([task.title, task.names[code], count, *figures])
    notes = [
        "Each label against the rest. PPV and NPV are the positive and negative predictive values. "
        "Sensitivity is also called recall, and PPV precision."
    ]
    if subject.min_cell > 1:
        notes.append(f"A label with fewer than {subject.min_cell} cases is not scored.")
    columns = ["Task", "Label", "Cases", "Sensitivity", "Specificity", "PPV", "NPV", "AUC"]
    return PrintedTable(
        "model-labels", f"The reported model by label, on {_scored_on(card)}", columns, rows, 2, notes
    )


def _confusion(subject: Subject, card: Scorecard) -> PrintedTable:
    rows: list[list[Cell]] = []
    for task, found in _scored_tasks(subject.study, card):
        confusion = found["confusion"]
        codes = [code for code in task.names if code in confusion]
        counts = []
        for code in codes:
            hit, cases = confusion[code][code], sum(confusion[code].values())
            false_alarms = sum(predicted[code] for predicted in confusion.values()) - hit
            counts.append([hit, cases - hit, false_alarms, found["n"] - cases - false_alarms])
        # A count of errors describes the model, not a patient, unless the label itself is rare.
        cases_shown = small_cells.hide([[line[0] + line[1]] for line in counts], subject.min_cell)
        for code, line, [cases_cell] in zip(codes, counts, cases_shown, strict=True):
            cells = [small_cells.HIDDEN] * 4 if cases_cell == small_cells.HIDDEN else line
            rows.append([task.title, task.names[code], *cells])
    columns = ["Task", "Label", "True positive", "False negative", "False positive", "True negative"]
    title = f"Predictions against final labels, on {_scored_on(card)}"
    return PrintedTable(
        "model-counts",
        title,
        columns,
        rows,
        2,
        ["Labels whose cases are hidden above are hidden here."]
        * bool(small_cells.note(rows, subject.min_cell)),
    )


def _by_subgroup(subject: Subject, card: Scorecard) -> PrintedTable:
    rows: list[list[Cell]] = []
    too_small = False
    for task, _ in _scored_tasks(subject.study, card):
        found = card.subgroups.get(task.key, {})
        for column, together in groupby(found.get("groups", ()), key=lambda group: group["column"]):
            if not subject.breaks_down_by(column):
                continue
            every = list(together)
            groups = [group for group in every if group["patients"] >= subject.min_cell]
            too_small |= len(groups) < len(every)
            sizes = [group["n"] for group in groups]
            shown = small_cells.hide(
                [[n] for n in (*sizes, found["whole"]["n"] - sum(sizes))], subject.min_cell
            )
            for group, [size] in zip(groups, shown, strict=False):
                figures = (estimate(group.get(name)) for name in ("accuracy", "macro_f1", "baseline"))
                rows.append([task.title, f"{column}: {group['value']}", size, *figures])
    notes = [
        "These were computed at the same time as the overall scores. They are exploratory, with no "
        "correction for their number. Average F1 shifts with the labels that a subgroup happens to hold. "
        "The last column is the average F1 of the best baseline."
    ]
    if too_small:
        notes.append(f"Subgroups of fewer than {subject.min_cell} patients are left out.")
    columns = ["Task", "Subgroup", "Reports", "Accuracy", "Macro F1", "Baseline's F1"]
    empty = "There are no scores by subgroup: the scored reports had no year or metadata that formed any."
    return PrintedTable(
        "model-subgroups", f"By subgroup, on {_scored_on(card)}", columns, rows, 2, notes, empty
    )


def _looks(study: Study) -> PrintedTable:
    looks = study.looks.select_related("source", "experiment").defer("experiment__labels").order_by("pk")
    rows: list[list[Cell]] = [
        [
            str(number),
            f"{look.at:%Y-%m-%d}",
            f"Scoring {look.source.name}"
            if look.source
            else f"Experiment: {look.experiment.title}"
            if look.experiment
            else "Scoring a model",
        ]
        for number, look in enumerate(looks, 1)
    ]
    notes = ["Choices made after a use can fit the test set. Uses of exported labels cannot be counted."]
    return PrintedTable("test-looks", "Uses of the test set", ["Look", "Date", "For"], rows, 3, notes)
