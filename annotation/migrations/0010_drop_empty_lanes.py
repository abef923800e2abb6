"""Seats that no longer wait let go of their lanes, and the lanes in which none waits are dropped."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def drop(apps: Any, schema_editor: Any) -> None:
    seats, lanes = apps.get_model("annotation", "Assignment"), apps.get_model("annotation", "Lane")
    seats.objects.exclude(lane=None).exclude(state__in=["open", "paused"]).update(lane=None)
    lanes.objects.exclude(models.Exists(seats.objects.filter(lane=models.OuterRef("pk")))).delete()


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0009_retired_sources'),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='assignment',
            name='lane_heads',
        ),
        migrations.AlterField(
            model_name='assignment',
            name='lane',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='assignments', to='annotation.lane'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('lane__isnull', False)), fields=['lane', 'state', 'position', 'seat', 'round'], name='seats_by_lane'),
        ),
        migrations.RunPython(drop, migrations.RunPython.noop),
    ]
