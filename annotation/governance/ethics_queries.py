"""What an ethics board asks of a study: what it holds, until when, and who has seen or taken what."""

import tomllib
from collections import deque
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from django.apps import apps
from django.db.models import Count, JSONField, Max, Min, Model, Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from annotation.exporting.selection import BUILT_IN_METADATA, metadata_names
from annotation.models import Study

PHI_ACCESS_EVENTS = {
    "original.viewed": "Opened an original",
    "originals.surveyed": "Reviewed words in the originals",
    "import.originals_previewed": "Previewed an upload as it arrived",
    "patient.looked_up": "Looked a patient up by a hospital id",
    "report.looked_up": "Looked a report up by a hospital id",
    "experiment.originals_used": "Ran an experiment on the originals",
}
EXPORTS = {
    "corpus.exported": "Corpus",
    "crosswalk.exported": "Crosswalk to the hospital's ids and dates",
    "release.downloaded": "Release",
    "model.bundle_downloaded": "Model, with its vocabulary",
    "cohort.exported": "Cohort, with predicted labels",
    "audit.exported": "Audit trail",
    "study_report.exported": "Study report, with no report text",
}
_CONSENTS = ("endpoint.consent_given", "endpoint.consent_withdrawn")


@cache
def data_inventory() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("data_inventory.toml").read_text(encoding="utf-8"))


def ethics_sheet(study: Study) -> dict[str, Any]:
    members = study.memberships.select_related("user").order_by("user__username")
    withdrawals = study.audit_events.filter(event="patient.withdrawn").values_list("details", flat=True)
    erased = [details["reports"] for details in withdrawals]
    return {
        "study": study.slug,
        "title": study.title,
        "synthetic": study.synthetic,
        "state": study.state,
        "created_at": study.created_at,
        "closed_at": study.closed_at,
        "protocol": study.protocol,
        "retain_until": study.retain_until,
        "retention_passed": study.retention_passed,
        "made_at": timezone.now(),
        "reports": study.reports.count(),
        "patients": study.patients.filter(withdrawn_at=None).count(),
        "withdrawals": len(erased) - erased.count(0),
        "unmatched_withdrawals": erased.count(0),
        "held": _fields_held(study),
        "metadata": [name for name in metadata_names(study) if name not in BUILT_IN_METADATA],
        "members": [
            {
                "name": member.user.username,
                "roles": member.roles,
                "active": member.active and member.user.is_active,
                "disabled": not member.user.is_active,
            }
            for member in members
        ],
        **access(study),
    }


def access(study: Study) -> dict[str, Any]:
    """Who saw identifiers or exported data. It comes from the audit trail, which outlives the study."""
    sights = (
        study.audit_events.filter(event__in=PHI_ACCESS_EVENTS)
        .values("actor_name", "event")
        .annotate(
            times=Count("pk"),
            reports=Count("report", distinct=True, filter=~Q(report="")),
            first=Min("at"),
            last=Max("at"),
        )
    )
    exports = study.audit_events.filter(event__in=EXPORTS).order_by("number")
    return {
        "sights": [
            {"actor": row.pop("actor_name") or None, **row} for row in sights.order_by("actor_name", "event")
        ],
        "exports": [
            {
                "at": at,
                "actor": actor or None,
                "event": event,
                "reports": details.get("reports"),
                "text": details.get("text"),
                "source_ids": event == "crosswalk.exported" or bool(details.get("source_ids")),
            }
            for at, actor, event, details in exports.values_list("at", "actor_name", "event", "details")
        ],
        "transfers": _transfers(study),
        "consents": [
            {"at": at, "actor": actor or None, "host": details["host"], "given": event == _CONSENTS[0]}
            for at, actor, event, details in _events(study, *_CONSENTS)
        ],
    }


def _events(study: Study, *names: str) -> Iterator[tuple[Any, ...]]:
    events = study.audit_events.filter(event__in=names).order_by("number")
    return events.values_list("at", "actor_name", "event", "details").iterator()


def _transfers(study: Study) -> list[dict[str, Any]]:
    """One for each run of a language model. What a prompt was sent to keep ahead of readers counts as one."""
    runs: dict[tuple[int, int], dict[str, Any]] = {}
    for at, actor, _, details in _events(study, "prompt.reports_sent"):
        named = {name: details[name] for name in ("endpoint", "host", "model", "examples")}
        run = runs.setdefault(
            (details["source"], details["run"]),
            {"actor": actor or None, **named, "first": at, "reports": 0, "deidentified": True},
        )
        run["last"] = at
        run["reports"] += details["reports"]
        run["deidentified"] &= details["deidentified"]
    return list(runs.values())


def _fields_held(study: Study) -> list[dict[str, Any]]:
    return [
        {
            "title": holding["title"],
            "kept": holding["kept"]
            if study.deidentify
            else holding.get("kept_without_deid", holding["kept"]),
            "count": sum(_count_filled(study, label) for label in holding["counted"]),
        }
        for holding in data_inventory()["identifying"]
    ]


def _count_filled(study: Study, label: str) -> int:
    model_label, _, name = label.rpartition(".")
    model = apps.get_model(model_label)
    rows = model._base_manager.filter(**{_path_to_study(model): study.pk, f"{name}__isnull": False})
    field = model._meta.get_field(name)
    if isinstance(field, JSONField):
        return int(rows.alias(written=Cast(name, TextField())).exclude(written__in=["{}", "[]"]).count())
    if field.get_internal_type() in ("CharField", "TextField", "FileField"):
        rows = rows.exclude(**{name: ""})
    return int(rows.count())


def _path_to_study(start: type[Model]) -> str:
    """The shortest look-up, along relations that every row has."""
    waiting: deque[tuple[Any, str]] = deque([(start, "")])
    while True:
        model, path = waiting.popleft()
        if model is Study:
            return f"{path}pk"
        waiting += [
            (field.related_model, f"{path}{field.name}__")
            for field in model._meta.concrete_fields
            if field.is_relation and not field.null
        ]
