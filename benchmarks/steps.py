"""What is posted, timed over HTTP: queries from their lock to their end, searches, and the API's writes."""

import json
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks import questions, report
from benchmarks.client import Client
from benchmarks.reading import API, API_RELEASE, TARGET_MS, TIMES
from benchmarks.site import CHIEF, JUDGE, Line, Site, line, timed

VARIANTS = {"short": "срок", "legal": "порядок обжалования", "key_terms": "заявление работника"}


class _Walk:
    """Posts a query's steps, and keeps the times of each kind."""

    def __init__(self, site: Site) -> None:
        self.site, self.times = site, defaultdict[str, list[float]](list)

    def pool(self, client: Client, query: int) -> dict[str, Any]:
        while (pool := json.loads(client.get(f"/queries/{query}/pool/")))["searching"]:
            time.sleep(0.05)
        return pool

    def judge(self, client: Client, query: int, relevant: int) -> None:
        pool = self.pool(client, query)
        for item in pool["items"]:
            if item["required"] and not item["mine"]["confirmed"]:
                client.post(
                    f"/candidates/{item['id']}/verdict/",
                    user=self.site.user_ids[client],
                    revision=pool["revision"],
                    seen=item["mine"]["revision"],
                    verdict="relevant" if item["id"] == relevant else "not_relevant",
                )

    def step(self, client: Client, query: int, name: str, **fields: object) -> None:
        revision = self.pool(client, query)["revision"]
        self.times[name].append(
            timed(partial(client.post, f"/queries/{query}/{name}/", revision=revision, **fields))
        )


def of_queries(site: Site, locked: list[int]) -> Iterator[Line]:
    walk, owner, reviewer = _Walk(site), site.client(JUDGE), site.client(CHIEF)
    for query in locked:
        relevant = walk.pool(owner, query)["items"][0]["id"]
        walk.judge(owner, query, relevant)
        for purpose, text in VARIANTS.items():
            walk.step(owner, query, "search", purpose=purpose, text=text)
        walk.step(owner, query, "add", code="1-1")
        walk.step(owner, query, "official-check")
        walk.judge(owner, query, relevant)
        walk.step(owner, query, "submit")
        walk.judge(reviewer, query, relevant)
        page = reviewer.get(f"/queries/{query}/").decode()
        [shown], confirmed = (_values(page, name) for name in ("shown", "confirmed"))
        walk.step(reviewer, query, "sign-off", shown=shown, confirmed=confirmed)
        walk.step(reviewer, query, "reopen", text="Проверить ещё раз")
        walk.step(owner, query, "withdraw", text="Повтор")
    for name, times in walk.times.items():
        yield line(f"The step `{name}`, median", statistics.median(times))


def of_the_chief(site: Site) -> Iterator[Line]:
    client = site.client(CHIEF)
    texts = [
        each.query for group in questions.on_acts(questions.OWN / "test.jsonl").values() for each in group
    ]
    searches = [timed(partial(client.post, "/search/", text=text, systems="lexical")) for text in texts[::5]]
    yield line("`/search/` with a query, p95", report.p95(searches[1:]), TARGET_MS)

    pages = (client.get(f"/read/{pk}/").decode() for pk in site.places["fragments"][:TIMES])
    editions = [re.findall(r'data-edition="(\d+)"', page)[0] for page in pages]
    for part in ("reader", "onward", "outline", "matches"):
        times = [timed(partial(client.post, f"/editions/{pk}/{part}/", find="закон")) for pk in editions]
        yield line(f"`/editions/{{edition}}/{part}/`, p95", report.p95(times), TARGET_MS)

    slots = json.loads(client.get(f"{API}/slots/?state=open"))["results"]
    codes, base = [slot["id"] for slot in slots], site.places["runs"][0]
    run = json.loads(client.get(f"{API_RELEASE}/runs/{base}/run.json"))
    rankings = {query["id"]: query["ranking"][::-1] for query in run["queries"]}
    writes: dict[str, dict[str, Any]] = {
        f"{API}/slots/assign/": {"slots": codes, "owner": CHIEF, "reviewer": None},
        f"{API}/slots/balance/": {"slots": codes},
        f"{API}/queries/": {"slot": codes[0], "wording": "гарантийный срок на бетономешалку"},
        f"{API_RELEASE}/runs/upload/": {"name": "reversed", "rankings": rankings},
    }
    for path, body in writes.items():
        yield line(f"`POST {path}`", timed(partial(client.post_json, path, body)))


def _values(page: str, name: str) -> list[str]:
    return re.findall(rf'name="{name}" value="([^"]+)"', page)
