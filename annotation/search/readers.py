from django.db.models import OuterRef, QuerySet, Subquery

from annotation.core.index_scans import along_index
from annotation.models import Study, User


def readers_of(study: Study) -> QuerySet[User]:
    """Everyone with a reading in the study, members or not: imported readers have no membership."""
    first = along_index(study.annotations.all(), "annotator_id", OuterRef("pk"), "id")[:1]
    return User.objects.alias(first=Subquery(first)).filter(first__isnull=False).order_by("username")
