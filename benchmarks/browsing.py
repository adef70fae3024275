"""What a person waits for in the browser: the next candidate, a first load, and a long code."""

import random
import statistics
import sys
from dataclasses import dataclass

from playwright.sync_api import Browser

from benchmarks.job import JUDGES, KEYS, SEED, VERDICTS, Product, Task
from benchmarks.tab import Tab
from benchmarks.taraza import Taraza

JUDGE = JUDGES[0]
PRESSES = 30
PACE_MS = 300  # from seeing a candidate to the verdict on it
LOADS = 3
OPENINGS = 3


@dataclass(frozen=True)
class ColdLoad:
    ms: float
    bytes_until_usable: float
    bytes_in_all: float


def key_to_next(browser: Browser, product: Product, delays_ms: tuple[int, ...]) -> dict[int, list[float]]:
    """The time of each verdict, for each network delay. The run ends unless every one of them is stored."""
    pages, chance = product.pages(KEYS, JUDGE), random.Random(SEED)
    times: dict[int, list[float]] = {delay: [] for delay in delays_ms}
    keyed = []
    for delay, taken in times.items():
        with Tab(browser, product.client(JUDGE), product.shown, delay) as tab:
            while len(taken) < PRESSES:
                path, left = pages.pop(0)
                # A pool's last verdict brings no next candidate.
                count = min(left - 1, PRESSES - len(taken))
                tab.open(path)
                for verdict in chance.choices(VERDICTS, k=count):
                    taken.append(_press(tab, product, verdict))
                    keyed.append(verdict)
                tab.page.wait_for_timeout(PACE_MS + delay)
                if left - count > 1:
                    pages.insert(0, (path, left - count))
    stored = product.stored(KEYS)
    if [verdict for candidate, verdict in stored] != keyed or len(dict(stored)) != len(keyed):
        sys.exit(f"{product.name} did not store the {len(keyed)} verdicts as they were keyed: {stored}")
    return times


def cold_load(browser: Browser, product: Product) -> ColdLoad:
    """Medians over browsers that have never seen the site."""
    path, _ = product.pages(KEYS, JUDGE)[0]
    loads = []
    for _ in range(LOADS):
        with Tab(browser, product.client(JUDGE), product.shown) as tab:
            ms = tab.open(path)
            tab.settle()
            loads.append((ms, *tab.received()))
    return ColdLoad(*map(statistics.median, zip(*loads, strict=True)))


def opening(browser: Browser, taraza: Taraza, pool: list[Task], wanted: Task) -> tuple[float, float]:
    """Median times until an act is readable at its best article: from a navigation, and from a click."""
    readable = f"""() => {{
        const article = document.querySelector('[data-candidate="{wanted.code}"] section.current');
        const top = article?.getBoundingClientRect().top;
        return top >= 0 && top < innerHeight;
    }}"""
    # Candidates are fetched ahead, so the one that stands two behind is the last to be.
    elsewhere = pool[(pool.index(wanted) + 2) % len(pool)]
    page, client = taraza.page(wanted.query_id), taraza.client(JUDGE)
    navigations, clicks = [], []
    with Tab(browser, client, taraza.shown) as tab:
        for _ in range(OPENINGS):
            tab.requested.clear()
            tab.open(f"{page}?candidate={elsewhere.id}")
            tab.settle()
            assert client.url + taraza.card(wanted.id) not in tab.requested, "It was fetched ahead."
            tab.watch(readable)
            tab.page.click(f'#candidates button[value="{wanted.id}"]')
            clicks.append(tab.elapsed())
            navigations.append(tab.open(f"{page}?candidate={wanted.id}"))
            assert tab.page.evaluate(readable)
            tab.settle()
    return statistics.median(navigations), statistics.median(clicks)


def _press(tab: Tab, product: Product, verdict: str) -> float:
    """Only the last key is timed, so a product that needs two gets the first for nothing."""
    keys = [str(VERDICTS.index(verdict) + 1), *filter(None, [product.submit_key])]
    for key in keys:
        tab.page.wait_for_timeout(PACE_MS / len(keys))
        if key == keys[-1]:
            before = tab.page.evaluate(product.shown)
            tab.watch(f"() => ![undefined, '{before}'].includes(({product.shown})())")
        tab.page.keyboard.press(key)
    return tab.elapsed()
