import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
        ("core", "0004_tuning_jobs"),
        ("evaluation", "0001_initial"),
        ("search", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.CharField(max_length=20)),
                ("content", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Tuning",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("measure", models.CharField(max_length=20)),
                ("outcome", models.JSONField(null=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="run",
            name="actor",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="complete",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="run",
            name="means",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="run",
            name="name",
            field=models.CharField(default="", max_length=50, verbose_name="name"),
        ),
        migrations.AddField(
            model_name="run",
            name="origin",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rescored",
                to="evaluation.run",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="ticket",
            field=models.CharField(max_length=64, null=True, unique=True),
        ),
        migrations.AlterField(
            model_name="run",
            name="version",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="search.systemversion",
                verbose_name="system",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("is_baseline", False),
                    models.Q(("complete", True), ("origin", None), ("version__isnull", False)),
                    _connector="OR",
                ),
                name="baseline_is_searched_afresh",
            ),
        ),
        migrations.AddField(
            model_name="trace",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="traces",
                to="evaluation.run",
            ),
        ),
        migrations.AddField(
            model_name="tuning",
            name="job",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.job"
            ),
        ),
        migrations.AddField(
            model_name="tuning",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tunings",
                to="evaluation.run",
            ),
        ),
        migrations.AddField(
            model_name="tuning",
            name="saved",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="search.systemversion",
            ),
        ),
        migrations.AddConstraint(
            model_name="trace",
            constraint=models.UniqueConstraint(fields=("run", "slot"), name="one_trace_per_query"),
        ),
        migrations.AddConstraint(
            model_name="tuning",
            constraint=models.UniqueConstraint(fields=("run", "measure"), name="one_tuning_per_measure"),
        ),
    ]
