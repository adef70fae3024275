from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("search", "0002_vectors_follow_changes")]

    operations = [
        migrations.AddField("corpus", "fragments", models.PositiveBigIntegerField(default=0)),
        migrations.AddField("corpus", "revision", models.PositiveBigIntegerField(default=0)),
        migrations.AddField(
            "document", "revision", models.PositiveBigIntegerField(default=0, editable=False, db_index=True)
        ),
        migrations.AddField(
            "lexicalindex",
            "base",
            models.ForeignKey("search.LexicalIndex", models.CASCADE, null=True, related_name="+"),
        ),
        migrations.AddField("lexicalindex", "depth", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("lexicalindex", "revision", models.PositiveBigIntegerField(null=True)),
        migrations.AddField("lexicalindex", "requisites", models.JSONField(default=dict)),
        migrations.AlterField("actname", "key", models.BigIntegerField()),
        migrations.AlterField(
            "actname",
            "index",
            models.ForeignKey(
                "search.LexicalIndex",
                models.DO_NOTHING,
                related_name="+",
                db_index=False,
                db_constraint=False,
            ),
        ),
        migrations.AlterField(
            "actname",
            "document",
            models.ForeignKey("search.Document", models.CASCADE, related_name="+", db_index=False),
        ),
        migrations.AddIndex(
            "actname",
            models.Index(fields=["key", "index", "kind", "language", "document"], name="act_name_by_key"),
        ),
    ]
