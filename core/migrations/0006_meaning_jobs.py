from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0005_job_advanced_at"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("import", "Import of acts"),
                    ("index", "Indexing"),
                    ("embed", "Embedding"),
                    ("pool", "Search for candidates"),
                    ("meaning", "Comparison of wordings"),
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
