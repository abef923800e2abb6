import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0013_language_models"),
    ]

    operations = [
        # Stored reports count as changed now, so that a script which asks from an earlier time misses none.
        migrations.AddField(
            model_name="report",
            name="changed_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["study", "changed_at"], name="reports_by_change"),
        ),
    ]
