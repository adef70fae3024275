from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0007_derived"),
    ]

    operations = [
        migrations.AlterField(
            model_name="auditevent",
            name="subject",
            field=models.CharField(max_length=200, verbose_name="subject"),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(fields=["subject", "actor"], name="event_by_subject"),
        ),
    ]
