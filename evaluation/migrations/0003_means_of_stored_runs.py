import json
from typing import Any

from django.db import migrations


def copy_means(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("evaluation", "Run").objects
    for pk, content in runs.values_list("pk", "content").iterator(chunk_size=1):
        report = json.loads(bytes(content))
        runs.filter(pk=pk).update(means={key: report[key] for key in ("overall", "by_language")})


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0002_runs_after_the_baseline")]

    operations = [migrations.RunPython(copy_means, migrations.RunPython.noop)]
