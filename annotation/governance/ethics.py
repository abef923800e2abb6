"""The protocol number and the retention date, which can be given even once a study is closed."""

from typing import Any

from django.db import transaction

from annotation import audit
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor, require_role
from annotation.core.validation import save_changes
from annotation.models import Role, Study

DETAILS = ("protocol", "retain_until")


@transaction.atomic
@allow_closed()
def update_details(*, actor: Actor, study: Study, **details: Any) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    if not (changed := save_changes(study, details, DETAILS)):
        return
    until = study.retain_until and study.retain_until.isoformat()
    audit.record(actor, "study.ethics_changed", study, settings=changed, retain_until=until)
