from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_languages"),
    ]

    operations = [
        migrations.AddField(
            model_name="apitoken",
            name="can_write",
            field=models.BooleanField(default=False, verbose_name="may make changes"),
        ),
        migrations.AddField(
            model_name="apitoken",
            name="expires_at",
            field=models.DateTimeField(editable=False, null=True, verbose_name="expires"),
        ),
        migrations.AddField(
            model_name="apitoken",
            name="name",
            field=models.CharField(blank=True, max_length=100, verbose_name="name"),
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
                    ("mail", "E-mail message"),
                ],
                max_length=30,
            ),
        ),
    ]
