from typing import Any

from django.db import migrations, models


def describe_existing(apps: Any, schema_editor: Any) -> None:
    for index in apps.get_model("search", "VectorIndex").objects.filter(is_live=True):
        if (
            embedding := apps.get_model("search", "Embedding")
            .objects.filter(encoder=index.encoder)
            .order_by("content")
            .first()
        ):
            index.dimensions = len(embedding.vectors) // 2 // len(embedding.spans)
            index.save()


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial"), ("search", "0001_initial")]

    operations = [
        migrations.AddField("vectorindex", "dimensions", models.PositiveIntegerField(default=0)),
        migrations.AddField("vectorindex", "seen", models.PositiveBigIntegerField(default=0)),
        migrations.AddField("vectorindex", "replaced", models.PositiveBigIntegerField(default=0)),
        migrations.AlterField("vectorindex", "windows", models.PositiveBigIntegerField(default=0)),
        migrations.RunPython(describe_existing, migrations.RunPython.noop),
    ]
