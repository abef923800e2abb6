"""What an installation holds, for comparing one with another. Also called in other processes."""

import hashlib
import json
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection

from annotation.models import Tally


def _plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def rows():
    """Every table's rows as the ORM gives them, which owes nothing to how a backup writes them."""
    return {
        model._meta.label: json.loads(
            json.dumps(list(model._base_manager.order_by("pk").values()), default=_plain)
        )
        for model in apps.get_models(include_auto_created=True)
    }


def contents():
    found = rows()
    # Sessions are left behind, counts are made afresh, and the installation's trail gains the restore.
    del found["sessions.Session"], found["annotation.AuditChain"]
    counts = Tally.objects.exclude(count=0).values_list("kind", "owner", "period", "key", "count", "total")
    found["annotation.Tally"] = sorted(map(list, counts))
    found["annotation.AuditEvent"] = [
        event for event in found["annotation.AuditEvent"] if not event["event"].startswith("backup.")
    ]
    store = Path(settings.MEDIA_ROOT)
    found["files"] = {
        path.relative_to(store).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in store.rglob("*")
        if path.is_file()
    }
    return found


def query(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall()
