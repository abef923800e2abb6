"""A dispute names its report's readers."""

from collections import defaultdict
from typing import Any

from django.db import migrations, models


def name_readers(apps: Any, schema_editor: Any) -> None:
    disputes, readings = apps.get_model("annotation", "Dispute"), apps.get_model("annotation", "Annotation")
    readers, alike = defaultdict(set), defaultdict(list)
    for pk, reader in readings.objects.exclude(report__dispute=None).values_list("report__dispute", "annotator"):
        readers[pk].add(reader)
    for pk, people in readers.items():
        alike[f",{','.join(map(str, sorted(people)))},"].append(pk)
    for named, ids in alike.items():
        for start in range(0, len(ids), 500):
            disputes.objects.filter(pk__in=ids[start : start + 500]).update(readers=named)


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0010_drop_empty_lanes'),
    ]

    operations = [
        migrations.AddField(
            model_name='dispute',
            name='readers',
            field=models.TextField(db_default='', default=''),
        ),
        migrations.RunPython(name_readers, migrations.RunPython.noop),
    ]
