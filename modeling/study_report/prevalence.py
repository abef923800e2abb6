"""How common each label is in the cohort."""

from annotation.stats.wording import plural
from annotation.writers.documents import Cell, IntervalCell, PrintedTable
from modeling.cohorts.run_queries import finished
from modeling.prevalence.estimates import prevalence
from modeling.study_report.parts import Part, Subject, estimate, not_done, span
from modeling.study_report.scores import name_of
from modeling.versions.queries import address, made_elsewhere, source_named

TITLE = "Prevalence"


def part(subject: Subject) -> Part:
    # Unless a model was named, the estimate takes whichever leaves it most of the sample.
    named = subject.source if subject.source_was_named else None
    if named and not finished(subject.study).filter(source=named).exists():
        why = f"It was not estimated. The cohort has not been classified by {name_of(named)}."
        return not_done("prevalence", TITLE, why)
    found = prevalence(subject.study, model=address(named) if named else "")
    if found["reason"]:
        return not_done("prevalence", TITLE, f"It was not estimated. {found['reason']}")
    tasks = found["tasks"].values()
    labels = [(task, label) for task in tasks for label in task["labels"].values()]
    rows: list[list[Cell]] = [
        [
            task["title"],
            label["name"],
            IntervalCell(label["raw"]["value"], percent=True),
            estimate(label["labels_only"], percent=True),
            estimate(label["prediction_powered"], percent=True),
        ]
        for task, label in labels
    ]
    undefined = dict.fromkeys(
        f"{task['title']}: {reason}"
        for task, label in labels
        if (reason := label["prediction_powered"].get("reason"))
    )
    notes = [
        "Counting predictions is biased by the model's errors. Report the corrected estimate.",
        *undefined,
    ]
    columns = ["Task", "Label", "Predicted", "From labels alone", "Prediction-powered"]
    table = PrintedTable(
        "prevalence", "Prevalence among reports", columns, rows, 2, [*notes, *found["notes"]]
    )

    source = source_named(subject.study, found["model"])
    model, sample = name_of(source), found["batch"]
    said = [
        f"This rests on the predictions of {model} and on a sample of {plural(sample['drawn'], 'report')}."
    ]
    estimated = [task for task, label in labels if label["prediction_powered"]["value"] is not None]
    if not estimated:
        return Part("prevalence", TITLE, said, [table])
    methods = (
        f"Prevalence among {span(task['population'] for task in estimated)} reports was estimated by "
        f"prediction-powered inference, with 95% intervals. The predictions of {model} were corrected by "
        f"{span(task['n'] for task in estimated)} labelled reports of a probability sample"
        + ("." if made_elsewhere(source) else ", on which it was neither trained nor chosen.")
    )
    return Part("prevalence", TITLE, said, [table], [methods])
