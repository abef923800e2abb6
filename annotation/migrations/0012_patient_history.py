import datetime
import json
from typing import Any

import django.core.validators
from django.db import migrations, models

from annotation.core import keys
from annotation.models.reports import patient_day

CHUNK = 2000


def place_reports(apps: Any, schema_editor: Any) -> None:
    """Give each report its day from its latest original that has a date. Purged ones have none to give."""
    originals = apps.get_model('annotation', 'Original').objects.exclude(sealed=None).exclude(report__year=None)
    rows, last = originals.order_by('pk').values_list('pk', 'report', 'report__patient__lookup', 'sealed'), 0
    while chunk := list(rows.filter(pk__gt=last)[:CHUNK]):
        days = [
            (patient_day(patient, datetime.date.fromisoformat(date[:10])), report)
            for _, report, patient, sealed in chunk
            if (date := json.loads(keys.decrypt(sealed))['date'])
        ]
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany('UPDATE annotation_report SET day = %s WHERE id = %s', days)
        last = chunk[-1][0]


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0011_readers_of_disputes'),
    ]

    operations = [
        migrations.AddField(
            model_name='assignment',
            name='earlier_shown',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='report',
            name='day',
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name='report',
            name='minute',
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='study',
            name='earlier_reports',
            field=models.PositiveSmallIntegerField(default=0, validators=[django.core.validators.MaxValueValidator(50)]),
        ),
        migrations.RunPython(place_reports, migrations.RunPython.noop),
    ]
