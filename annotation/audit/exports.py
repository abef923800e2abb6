"""Letting an audit trail out, which is itself recorded."""

import json

from annotation import audit
from annotation.audit.chain import Entry
from annotation.audit.queries import EventFilter, entries, matching
from annotation.core.downloads import Download
from annotation.core.errors import NotAllowed
from annotation.core.permissions import Actor, is_administrator, require_role
from annotation.models import Destruction, Role, Study, User
from annotation.writers.delimited import write_csv
from annotation.writers.formats import FORMATS
from annotation.writers.json_lines import encode_lines
from annotation.writers.shapes import FlatTable, Row

SUFFIXES = ("csv", "jsonl")
_COLUMNS = ("number", "at", "actor", "event", "report", "details", "hash")


def require_auditor(actor: Actor, study: Study | None) -> None:
    if study is not None and study.state == Study.State.DESTROYED:
        # It has no members, so its trail is open to those who may read its receipt.
        leads = Destruction.objects.get(study=study).leads
        if not (is_administrator(actor) or (isinstance(actor, User) and actor.pk in leads)):
            raise NotAllowed("Only its last leads and administrators may see a destroyed study's trail.")
    elif study is not None:
        require_role(actor, study, Role.LEAD)
    elif not is_administrator(actor):
        raise NotAllowed("Only an administrator may see the installation's audit trail.")


def export_trail(*, actor: Actor, study: Study | None, suffix: str, wanted: EventFilter) -> Download:
    require_auditor(actor, study)
    audit.record(actor, "audit.exported", study, format=suffix, filtered=wanted != EventFilter())
    chunks = ([_row(*event) for event in chunk] for chunk in entries(matching(study, wanted)))
    if suffix == "csv":
        data = write_csv(FlatTable(dict.fromkeys(_COLUMNS, str), chunks))
    else:
        data = (encode_lines(map(_line, rows)) for rows in chunks)
    name = f"{study.slug if study else 'installation'}-audit.{suffix}"
    return Download(name, FORMATS[suffix].content_type, data)


def _row(entry: Entry, digest: str) -> Row:
    at = entry.at.isoformat(timespec="microseconds").replace("+00:00", "Z")
    return entry.number, at, entry.actor_name or None, entry.event, entry.report, entry.details, digest


def _line(row: Row) -> dict[str, object]:
    line: dict[str, object] = dict(zip(_COLUMNS, row, strict=True))
    return line | {"details": json.loads(str(line["details"]))}
