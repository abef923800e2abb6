
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('modeling', '0005_plain_words'),
    ]

    operations = [
        migrations.AlterField(
            model_name='secondlook',
            name='source',
            field=models.CharField(choices=[('agreed', 'Agreed'), ('adjudicated', 'Adjudicated'), ('single', 'Single'), ('imported', 'Imported'), ('with_model', 'Agreed with a model')], max_length=11),
        ),
    ]
