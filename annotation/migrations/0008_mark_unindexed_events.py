"""Notes how far each trail had come before events were indexed by the reports that they showed."""

from typing import Any

from django.db import migrations
from django.db.models import Max

UNINDEXED = -1


def mark(apps: Any, schema_editor: Any) -> None:
    events, index = apps.get_model("annotation", "AuditEvent"), apps.get_model("annotation", "AuditedReports")
    for study, last in events.objects.exclude(study=None).values_list("study").annotate(Max("number")):
        index.objects.create(study_id=study, number=last, block=UNINDEXED, bits=0)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_kinds_of_question")]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
