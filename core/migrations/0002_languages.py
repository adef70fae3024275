from typing import Any

from django.db import migrations


def add_languages(apps: Any, schema_editor: Any) -> None:
    language = apps.get_model("core", "Language")
    language.objects.bulk_create([language("ru", "Russian"), language("ky", "Kyrgyz")])


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial")]
    operations = [migrations.RunPython(add_languages, migrations.RunPython.noop)]
