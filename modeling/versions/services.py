"""The registry: adding versions, and choosing the source that readers see."""

from typing import Any

from django.db import transaction
from django.db.models import Max

from annotation import audit
from annotation.core.errors import Conflict
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.models import Role, Study, SuggestionSource
from annotation.reading import suggestions
from modeling.models import ModelVersion
from modeling.rules.queries import current_rules
from modeling.versions import preannotation
from modeling.versions.kinds import kind_of


@needs_lock
def add_version(actor: Actor, study: Study, **fields: Any) -> ModelVersion:
    number = (study.model_versions.aggregate(last=Max("number"))["last"] or 0) + 1
    source = study.suggestion_sources.create(name=f"v{number}")
    version = study.model_versions.create(number=number, source=source, created_by=as_user(actor), **fields)
    audit.record(actor, "model.imported" if version.imported else "model.trained", study, version=number)
    return version


def activate(*, actor: Actor, study: Study, source: SuggestionSource) -> None:
    """Show readers this version's or outside model's suggestions. Activating an older version rolls back."""
    require_role(actor, study, Role.LEAD)
    kind_of(source).check_usable()
    with transaction.atomic():
        lock(study)
        if not source.outside and source.version.is_rules and source.version != current_rules(study):
            raise Conflict("These rules have since been edited or turned off. Change them under Phrases.")
        if not study.suggestion_sources.get(pk=source.pk).active:
            make_active(actor, study, source)


@needs_lock
def make_active(actor: Actor, study: Study, source: SuggestionSource) -> None:
    suggestions.activate(source)
    if not source.outside:
        preannotation.start_over(study)
    audit.record(actor, "model.activated", study, source=source.pk)
