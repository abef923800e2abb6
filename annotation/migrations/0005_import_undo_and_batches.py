from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def mark_growing_batches(apps: Any, schema_editor: Any) -> None:
    """Release 1.0 found these batches by their names."""
    batches = apps.get_model('annotation', 'Batch').objects.using(schema_editor.connection.alias)
    batches.filter(name='Added by REST', method='import').update(collects='rest')
    named = batches.filter(name='Imported readings', method='chosen')
    first_of_each_study = [pk for _, pk in named.values_list('study').annotate(models.Min('pk'))]
    batches.filter(pk__in=first_of_each_study).update(collects='readings')


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0004_repeats_and_links'),
    ]

    operations = [
        # AddField would copy the whole table on SQLite, after which the ids of deleted batches are used again.
        migrations.RunSQL(
            "ALTER TABLE annotation_batch ADD COLUMN collects varchar(8) DEFAULT '' NOT NULL",
            "ALTER TABLE annotation_batch DROP COLUMN collects",
            state_operations=[
                migrations.AddField(
                    model_name='batch',
                    name='collects',
                    field=models.CharField(blank=True, choices=[('rest', 'Rest Reports'), ('readings', 'Imported Readings')], db_default='', default='', max_length=8),
                ),
            ],
        ),
        migrations.AlterField(
            model_name='import',
            name='state',
            field=models.CharField(choices=[('running', 'Running'), ('mapping', 'Waits to be checked'), ('done', 'Done'), ('failed', 'Failed'), ('interrupted', 'Interrupted'), ('undoing', 'Being undone'), ('undone', 'Undone')], default='running', max_length=11),
        ),
        migrations.CreateModel(
            name='MetadataChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('before', models.JSONField()),
                ('after', models.JSONField()),
                ('chunk', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='metadata_changes', to='annotation.importedchunk')),
                ('report', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.report')),
            ],
        ),
        migrations.RunPython(mark_growing_batches, migrations.RunPython.noop),
    ]
