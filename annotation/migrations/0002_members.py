from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="relevanceset",
            name="members",
            field=models.ManyToManyField(
                blank=True, related_name="sets", to=settings.AUTH_USER_MODEL, verbose_name="members"
            ),
        ),
    ]
