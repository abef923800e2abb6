from contextlib import contextmanager

from django.db import connection, transaction

from annotation.models import AuditEvent
from annotation.models.triggers import Never


@contextmanager
def audit_unguarded():
    """Lifts the audit trail's triggers, as the owner of a database can."""
    triggers = [rule for rule in AuditEvent._meta.constraints if isinstance(rule, Never)]
    editor = connection.schema_editor()
    with transaction.atomic(), connection.cursor() as cursor:
        for trigger in triggers:
            cursor.execute(str(trigger.remove_sql(AuditEvent, editor)))
        yield
        for trigger in triggers:
            cursor.execute(str(trigger.create_sql(AuditEvent, editor)))
