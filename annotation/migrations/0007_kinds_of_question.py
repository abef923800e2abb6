from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0006_imports_not_in_english'),
    ]

    operations = [
        migrations.AddField(
            model_name='task',
            name='settings',
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name='answer',
            name='label',
            field=models.TextField(),
        ),
        migrations.AlterField(
            model_name='disputedtask',
            name='kind',
            field=models.CharField(choices=[('disagreement', 'Readers disagree'), ('unsure', 'A reader is unsure'), ('reopened', 'Reopened'), ('second_look', 'Second look'), ('calibration', 'Calibration'), ('follows', 'Follows from another answer')], max_length=12),
        ),
        migrations.AlterField(
            model_name='finallabel',
            name='label',
            field=models.TextField(),
        ),
        migrations.AlterField(
            model_name='ruling',
            name='label',
            field=models.TextField(blank=True),
        ),
    ]
