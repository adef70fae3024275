"""What happened in the demo's two sets."""

import json
from collections.abc import Mapping

from annotation import assignment, releases, sets
from annotation.models import RelevanceSet
from annotation.sample import QUERIES
from annotation.sample.acting import Script, run_jobs
from core import jobs
from core.models import User

NOTICE = "данные вымышлены, разметка сделана моделью"
SPARE_SLOTS = 2  # in each language of the set under way: one is assigned, and one waits for the admin

# How far each query gets. One that is not listed is approved with no dispute.
APPROVED = "lock judge submit agree sign"
PLOTS = {
    ("demo", "ru-02"): "lock overlook submit point_out accept agree sign",
    ("demo", "ky-01"): "lock judge submit contest defend agree sign",
    ("demo-next", "ru-01"): "lock",
    ("demo-next", "ru-02"): "lock judge submit",
    ("demo-next", "ru-03"): "lock judge submit contest defend",
    ("demo-next", "ru-05"): "draft",
    ("demo-next", "ky-02"): "lock judge submit",
    ("demo-next", "ky-04"): "lock withdraw",
}


def play(people: Mapping[str, User], progress: jobs.Progress) -> None:
    admin, owner, reviewer = people["admin"], people["annotator"], people["reviewer"]
    finished = RelevanceSet(slug="demo", title=f"Готовый набор ({NOTICE})")
    under_way = RelevanceSet(slug="demo-next", title=f"Набор в работе ({NOTICE})", pool_depth=30)
    samples = json.loads(QUERIES.read_bytes())
    scripts = []
    for relevance_set, spare in ((finished, 0), (under_way, SPARE_SLOTS)):
        written = {
            language: [sample for sample in samples[relevance_set.slug] if sample["language"] == language]
            for language in ("ru", "ky")
        }
        sets.save_set(admin, relevance_set, {code: len(its) + spare for code, its in written.items()})
        for slot in relevance_set.slots.all():
            its = written[slot.language_id]
            if slot.number <= len(its) + 1:
                assignment.assign(admin, slot, owner, reviewer)
            if slot.number <= len(its):
                scripts.append(Script(slot, its[slot.number - 1], owner, reviewer))

    for done, script in enumerate(scripts, 1):
        for step in PLOTS.get((script.slot.set.slug, script.slot.code), APPROVED).split():
            getattr(script, step)()
        progress(done, len(scripts))
    releases.freeze(admin, finished, 1)
    run_jobs()
