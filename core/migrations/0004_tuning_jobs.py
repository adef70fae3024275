from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_token_limits_and_runs"),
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
                    ("baseline", "Baseline"),
                    ("run", "Run"),
                    ("tune", "Tuning"),
                    ("mail", "E-mail message"),
                ],
                max_length=30,
            ),
        ),
    ]
