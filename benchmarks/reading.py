"""Every page and API read, timed over HTTP."""

import random
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import report
from benchmarks.client import Client
from benchmarks.site import CHIEF, JUDGE, SLUG, Line, Site, line, timed

TIMES, PATIENCE_MS, TARGET_MS = 20, 4000, 100
SET, RELEASE = f"/sets/{SLUG}", f"/sets/{SLUG}/releases/1"
API, API_RELEASE = f"/api/v1{SET}", f"/api/v1{RELEASE}"
# A name in braces takes another value at each request.
READS = {
    JUDGE: [
        *("/", "/next/", "/guide/", "/sets/", f"{SET}/", f"{SET}/?state=judging", f"{SET}/releases/"),
        *("/slots/{open_slot}/", "/queries/{query}/", "/queries/{query}/judge/", "/queries/{query}/pool/"),
        *("/candidates/{candidate}/", "/read/{fragment}/", "/accounts/tokens/", "/accounts/password/"),
        *("/accounts/security/", "/healthz", f"{SET}/relevance-set-v1.template.json"),
        *(f"{SET}/history/", f"{SET}/history/?page={{page}}", f"{SET}/history/?slot={{slot}}"),
        f"{SET}/history/?since=2999-01-01",
    ],
    CHIEF: [
        *("/", "/people/", "/corpus/", "/search/", "/systems/", "/systems/lexical/", "/jobs/", "/status/"),
        *("/corpus/?page=1000000", "/new-set/", "/import-set/", "/new-system/hybrid/", "/api/v1/docs/"),
        *("/read/{fragment}/cutting/", f"{SET}/", f"{SET}/team/", f"{SET}/members/", f"{SET}/settings/"),
        *(f"{SET}/import/", f"{SET}/releases/", f"{SET}/history/?what=query.submitted"),
        *(f"{RELEASE}/", f"{RELEASE}/runs/{{run}}/", f"{RELEASE}/runs/{{run}}/tuning/"),
        *(
            f"{RELEASE}/compare/?run={{base}}&run={{run}}",
            f"{RELEASE}/queries/{{slot}}/?run={{base}}&run={{run}}",
        ),
        *("/admin/", "/admin/annotation/query/", "/admin/annotation/slot/", "/admin/annotation/signoff/"),
        *("/admin/core/auditevent/", "/admin/evaluation/run/", "/api/v1/schema/", "/api/v1/sets/"),
        *(f"{API}/{tail}" for tail in ("", "progress/", "workloads/", "members/", "slots/", "queries/")),
        *(f"{API}/queries/{{query}}/", f"{API_RELEASE}/comparison/?runs={{base}},{{run}}"),
        *(f"{API_RELEASE}/{tail}" for tail in ("", "runs/", "runs/{run}/", "jobs/")),
    ],
}
IDS = {"query": "queries", "candidate": "candidates", "fragment": "fragments", "open_slot": "open_slots"}
# Their figures are worked out at the first request, and kept.
KEPT = [f"{SET}/team/", f"{RELEASE}/runs/{{run}}/", f"{RELEASE}/compare/?run={{base}}&run={{run}}"]
# Whole files, which grow with the set and so have no target.
DOWNLOADS = [
    f"{API_RELEASE}/{name}"
    for name in (
        *("bundle.zip", "relevance-set.json", "qrels.txt", "aliases.json", "baseline.json", "baseline.trec"),
        *("runs/{run}/report.html", "comparison.html?runs={base},{run}", "export/labels.xlsx"),
    )
]


def measure(site: Site) -> Iterator[Line]:
    draw, places = random.Random(0), site.places

    def address(pattern: str) -> str:
        base, run = places["runs"]
        ids = {name: draw.choice(places[key]) for name, key in IDS.items()}
        return pattern.format(
            **ids, base=base, run=run, page=draw.randint(2, 20), slot=f"ru-{draw.randint(1, 25):02}"
        )

    for username, patterns in READS.items():
        client = site.client(username)
        for pattern in patterns:
            what = f"`{pattern}`" + " as an admin" * (username == CHIEF and pattern in READS[JUDGE])
            first, *times = _repeat(client, partial(address, pattern))  # The first compiles its templates.
            yield line(f"{what}, p95", report.p95(times), TARGET_MS)
            if pattern in KEPT:
                yield line(f"{what}, the first time", first)
    for pattern in DOWNLOADS:
        yield line(f"`{pattern}`", timed(partial(client.get, address(pattern))))


def _repeat(client: Client, address: Callable[[], str]) -> list[float]:
    times: list[float] = []
    while len(times) <= TIMES and sum(times[1:]) < PATIENCE_MS:
        times.append(timed(partial(client.get, address())))
    return times
