"""A reader's own work."""

from django.db.models import QuerySet

from annotation.models import Annotation, Study, User


def own_annotations(user: User, study: Study) -> QuerySet[Annotation]:
    return (
        Annotation.objects.filter(study=study, annotator=user)
        .select_related("report")
        .prefetch_related("revisions", "answers__task")
    )
