"""The answers and final labels that count. Showing them report by report needs `disclosure.disclose`."""

from django.db.models import QuerySet

from annotation.models import Answer, FinalLabel, Round, Study


def independent_answers(study: Study) -> QuerySet[Answer]:
    """What enters headline agreement: at most one answer for each report, task and reader."""
    return Answer.objects.filter(
        annotation__study=study,
        annotation__round__kind__in=Round.DECIDING,
        annotation__report__excluded=False,
        independent=True,
        retired="",
    )


def final_labels(study: Study) -> QuerySet[FinalLabel]:
    """The final labels of reports that are not excluded. A hidden report's text must not be used."""
    return FinalLabel.objects.filter(task__study=study, current=True)
