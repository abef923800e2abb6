
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0016_plain_words'),
    ]

    operations = [
        migrations.AddField(
            model_name='round',
            name='with_model',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='study',
            name='check_percent',
            field=models.PositiveSmallIntegerField(db_default=10, default=10, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)]),
        ),
        migrations.AddField(
            model_name='study',
            name='second_reader',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='study',
            name='second_reader_since',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name='finallabel',
            name='source',
            field=models.CharField(choices=[('agreed', 'Agreed'), ('adjudicated', 'Adjudicated'), ('single', 'Single'), ('imported', 'Imported'), ('with_model', 'Agreed with a model')], max_length=11),
        ),
        migrations.CreateModel(
            name='ModelReading',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('outcome', models.CharField(choices=[('stood', 'The model agreed, and no second person was asked'), ('checked', 'The model agreed, and a second person was asked as a random check'), ('corrected', 'The model agreed, but the reader then changed an answer'), ('differed', 'The model disagreed'), ('unsure', 'The reader was unsure'), ('unanswered', 'The model left a question unanswered')], max_length=10)),
                ('check_percent', models.PositiveSmallIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('round', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='model_reading', to='annotation.round')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.suggestionsource')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='model_readings', to='annotation.study')),
            ],
            options={
                'indexes': [models.Index(fields=['study', 'outcome'], name='model_readings_by_outcome')],
            },
        ),
    ]
