"""Apart from the new columns, because PostgreSQL makes no index on a table that was just written to."""

import json
import zlib
from typing import Any

from django.db import migrations

LISTED = ("type", "authority", "status")


def describe_existing(apps: Any, schema_editor: Any) -> None:
    """An index that is behind the corpus gets no revision, and so is built anew."""
    corpora, indexes = (apps.get_model("search", name).objects for name in ("Corpus", "LexicalIndex"))
    searched = apps.get_model("search", "Fragment").objects.filter(edition__is_latest=True)
    corpora.update(fragments=searched.count())
    documents = apps.get_model("search", "Document").objects
    for index in indexes.filter(is_live=True):
        if corpora.filter(fingerprint=index.corpus_fingerprint).exists():
            index.revision = 0
        index.requisites = {
            name: sorted(documents.exclude(**{name: ""}).values_list(name, flat=True).distinct())
            for name in LISTED
        }
        languages = json.loads(zlib.decompress(index.vocabulary))
        for held in languages.values():
            counts = held.pop("counts")
            held["shelves"] = {
                label: "".join(f"{token} {form} {counts[token]} " for token, form in shelf.items())
                for label, shelf in held["shelves"].items()
            }
        index.vocabulary = zlib.compress(json.dumps(languages, ensure_ascii=False).encode(), 1)
        index.save()


class Migration(migrations.Migration):
    dependencies = [("search", "0003_index_updates")]

    operations = [migrations.RunPython(describe_existing)]
