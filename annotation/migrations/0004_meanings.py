import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_everyone_stays_a_member"),
    ]

    operations = [
        migrations.CreateModel(
            name="Meaning",
            fields=[
                (
                    "query",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.query",
                    ),
                ),
                ("wording", models.TextField()),
                ("encoder", models.CharField(max_length=64)),
                ("vector", models.BinaryField()),
                ("close", models.JSONField(default=list)),
            ],
        ),
    ]
