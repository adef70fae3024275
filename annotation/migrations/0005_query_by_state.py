from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0004_meanings"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="query",
            index=models.Index(fields=["state", "set"], name="query_by_state"),
        ),
    ]
