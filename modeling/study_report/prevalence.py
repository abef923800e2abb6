"""How common each label is in the cohort."""

from annotation.stats.wording import plural
from annotation.writers.documents import Cell, IntervalCell, PrintedTable
from modeling.cohorts.run_queries import finished
from modeling.prevalence.estimates import mostly_learnt, prevalence
from modeling.study_report.parts import Part, Subject, estimate, not_done, span
from modeling.versions.kinds import kind_of
from modeling.versions.queries import source_named

TITLE = "Prevalence"


def part(subject: Subject) -> Part:
    # As on the Prevalence page, the estimate takes the model that leaves it most of the sample, unless one
    # was named that has classified the cohort.
    named = subject.source if subject.source_was_named else None
    usable = named if named and finished(subject.study).filter(source=named).exists() else None
    found = prevalence(subject.study, model=usable.address if usable else "")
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
    alone = mostly_learnt(found)
    notes = [
        "Counting predictions is biased by the model's errors. Report "
        + (
            "the figure from labels alone, since the model learnt from most of the sample."
            if alone
            else "the corrected estimate."
        ),
        *undefined,
    ]
    columns = ["Task", "Label", "Predicted", "From labels alone", "Prediction-powered"]
    table = PrintedTable(
        "prevalence", "Prevalence among reports", columns, rows, 2, [*notes, *found["notes"]]
    )

    source = source_named(subject.study, found["model"])
    model, sample = kind_of(source).in_words, found["batch"]
    said = [
        f"This rests on the predictions of {model} and on a sample of {plural(sample['drawn'], 'report')}."
    ]
    if named and not usable:
        said.append(f"The cohort has not been classified by {kind_of(named).in_words}.")
    method = "labels_only" if alone else "prediction_powered"
    estimated = [task for task, label in labels if label[method]["value"] is not None]
    if not estimated:
        return Part("prevalence", TITLE, said, [table])
    methods = f"Prevalence among {span(task['population'] for task in estimated)} reports was estimated "
    if alone:
        read = span(task["n"] + task["learnt_from"] for task in estimated)
        methods += f"from {read} labelled reports of a probability sample, with 95% intervals."
    else:
        methods += (
            f"by prediction-powered inference, with 95% intervals. The predictions of {model} were corrected "
            f"by {span(task['n'] for task in estimated)} labelled reports of a probability sample"
            + ("." if kind_of(source).made_elsewhere else ", on which it was neither trained nor chosen.")
        )
    return Part("prevalence", TITLE, said, [table], [methods])
