from typing import Any

from django.db import migrations


def enrol(apps: Any, schema_editor: Any) -> None:
    people = list(apps.get_model("core", "User").objects.all())
    for relevance_set in apps.get_model("annotation", "RelevanceSet").objects.all():
        relevance_set.members.add(*people)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_members")]
    operations = [migrations.RunPython(enrol, migrations.RunPython.noop)]
