"""Writers of one study take turns.

SQLite admits one writer at a time anyway. Taking the study's row first gives PostgreSQL the same order, so a
service reasons about one state on both databases and no two services can deadlock.
"""

from annotation.models import Study


def lock(study: Study) -> None:
    """Call first in a transaction. It also brings the study and its scheme up to date."""
    study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))
    study.__dict__.pop("scheme", None)
