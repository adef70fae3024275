from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0004_tuning_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="advanced_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("import", "Import of acts"),
                    ("index", "Indexing"),
                    ("embed", "Embedding"),
                    ("pool", "Search for candidates"),
                    ("baseline", "Baseline"),
                    ("run", "Run"),
                    ("tune", "Tuning"),
                    ("mail", "E-mail message"),
                    ("reset", "Link for a new password"),
                ],
                max_length=30,
            ),
        ),
    ]
