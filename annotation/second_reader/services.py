from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.core.validation import save_changes
from annotation.models import Role, Study


@transaction.atomic
def configure(
    *, actor: Actor, study: Study, enabled: bool | None = None, check_percent: int | None = None
) -> None:
    """Turn the model's second reading on or off, or change the share of checks. Earlier labels stay."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    given = {"second_reader": enabled, "check_percent": check_percent}
    wanted: dict[str, object] = {name: value for name, value in given.items() if value is not None}
    if enabled and not study.second_reader_since:
        wanted["second_reader_since"] = timezone.now()
    if save_changes(study, wanted, wanted.keys()):
        event = "second_reader.on" if study.second_reader else "second_reader.off"
        audit.record(actor, event, study, percent=study.check_percent)
