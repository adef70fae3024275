from typing import Any

from django.db import migrations, models


def date_current_indexes(apps: Any, schema_editor: Any) -> None:
    """One that is behind cannot tell what it lacks, and so is built anew."""
    if corpus := apps.get_model("search", "Corpus").objects.first():
        indexes = apps.get_model("search", "VectorIndex").objects
        indexes.filter(corpus_fingerprint=corpus.fingerprint).update(revision=corpus.revision)


class Migration(migrations.Migration):
    dependencies = [("search", "0004_describe_indexes")]

    operations = [
        migrations.RemoveField("vectorindex", "seen"),
        migrations.AddField("vectorindex", "revision", models.PositiveBigIntegerField(null=True)),
        migrations.RunPython(date_current_indexes, migrations.RunPython.noop),
    ]
