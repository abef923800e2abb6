"""A model as the second reader of training reports, for a study that used one."""

from annotation.models import ModelReading
from annotation.second_reader.queries import error_sentence, figures, saved_sentence
from annotation.writers.documents import PrintedTable
from modeling.study_report.parts import Part, Subject, estimate, listed

TITLE = "A model as second reader"


def part(subject: Subject) -> Part | None:
    study = subject.study
    found = figures(study) if study.second_reader_since else None
    if not found or not found["models"]:
        return None
    said = [saved_sentence(found), error_sentence(found)]
    outcomes = PrintedTable(
        "second-reader",
        "First readings of training reports that were compared with a model's",
        ["Outcome", "Reports"],
        [[outcome.label, found["outcomes"][outcome]] for outcome in ModelReading.Outcome],
    )
    errors = PrintedTable(
        "second-reader-errors",
        "Errors that the random checks found",
        ["Question", "Checks", "Wrong or still disputed"],
        [
            [study.scheme[key].title, error["n"], estimate(error, percent=True)]
            for key, error in found["error_by_task"].items()
            if error["n"]
        ],
        notes=["A check cannot find an error that the second person makes too."],
    )
    methods = [
        f"On training reports, the model in use at the time ({listed(found['models'])}) was second reader. "
        "Where it agreed with a person's blind reading on every question, that reading was final; "
        "otherwise, and on a random share as a check, a second person read blind.",
        *said,
        "No model was scored on these reports, and no validation or test label rested on a model.",
    ]
    return Part("second-reader", TITLE, said, [outcomes, errors], methods)
