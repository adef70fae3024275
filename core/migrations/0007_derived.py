from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0006_meaning_jobs"),
    ]

    operations = [
        migrations.CreateModel(
            name="Derived",
            fields=[
                ("key", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("content", models.TextField()),
            ],
        ),
    ]
