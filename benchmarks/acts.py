"""A seeded corpus of any size, shaped like the ministry's: its texts are shuffled phrases of the real acts.

An act draws its phrases from one neighbourhood of the real text, so it has a topic. Invented names and
numbers keep the vocabulary growing, as a real one does. Fragments are as long as real articles.
"""

import gzip
import json
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from search.cutting import cut

CACHE = Path.home() / ".cache" / "taraza-bench"
TYPES = {"Постановление": 50, "Приказ": 20, "Указ": 15, "Закон": 14, "Кодекс": 1}
STATUSES = {"Действует": 60, "Утратил силу": 38, "Не вступил в силу": 2}
AUTHORITIES = 300
IN_BOTH_LANGUAGES, ONLY_IN_KYRGYZ = 0.35, 0.05
NEIGHBOURHOOD = 1500  # phrases
OFF_TOPIC = 0.3  # of an act's phrases come from anywhere
NAMES = 0.08  # invented words to a phrase
SYLLABLES = [first + vowel for first in "бгджзклмнпрстчш" for vowel in "аеиоуы"]
ENDINGS = {"ru": ["", "а", "ов", "ского", "ом", "ой"], "ky": ["", "дын", "га", "да", "нын", "дагы"]}


@dataclass(frozen=True)
class Material:
    """What the real acts offer in one language."""

    phrases: list[str]
    headings: list[str]
    lengths: list[int]  # of each article, in characters


def file(data: Path, acts: int) -> Path:
    """The corpus as JSON Lines, made once. A smaller one is the start of a larger one."""
    path = CACHE / f"acts-{acts}.jsonl"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        with partial.open("w", encoding="utf-8") as out:
            out.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records(data, acts))
        partial.rename(path)
    return path


def records(data: Path, acts: int, first: int = 0) -> Iterator[dict[str, Any]]:
    materials = material(data)
    for number in range(first, first + acts):
        draw = random.Random(number)
        adopted = date(1992, 1, 1) + timedelta(draw.randrange(12_700))
        requisites = {
            "document_code": str(500_000 + number),
            "aliases": [f"7-{number}"],
            "type": _one_of(draw, TYPES),
            "status": _one_of(draw, STATUSES),
            "number": str(draw.randrange(1, 900)),
            "adopted": str(adopted),
            "edition": str(adopted),
            "authority": f"Ведомство {int(AUTHORITIES ** draw.random())}",
        }
        articles, place = min(700, int(1.2 * draw.paretovariate(1.35))), draw.random()
        share = draw.random()
        languages = (
            ["ru", "ky"] if share < IN_BOTH_LANGUAGES else ["ky" if share > 1 - ONLY_IN_KYRGYZ else "ru"]
        )
        for language in languages:
            yield requisites | _edition(draw, language, materials[language], place, articles)


def material(data: Path) -> dict[str, Material]:
    latest = {}
    with gzip.open(data / "acts" / "acts.jsonl.gz", "rt", encoding="utf-8") as lines:
        for record in sorted(map(json.loads, lines), key=lambda record: record.get("edition") or ""):
            latest[record["language"], record["document_code"]] = record["text"]
    found = {language: Material([], [], []) for language in ENDINGS}
    for (language, _code), text in sorted(latest.items()):
        for piece in cut(text):
            heading = re.sub(r"^.*?\. ", "", piece.heading)
            if piece.article and 10 < len(heading) < 120:
                found[language].headings.append(heading)
                found[language].lengths.append(min(len(piece.text), 5000))
                words = piece.text.replace("Статья", "статья").split()
                found[language].phrases.extend(" ".join(words[n : n + 8]) for n in range(0, len(words), 8))
    return found


def _edition(
    draw: random.Random, language: str, source: Material, place: float, articles: int
) -> dict[str, str]:
    def near(items: list[str], reach: int) -> str:
        return items[(int(place * len(items)) + int(draw.random() * reach)) % len(items)]

    def phrase() -> str:
        chance = draw.random()
        if chance < NAMES:
            return _name(draw, language)
        return near(source.phrases, len(source.phrases) if chance > 1 - OFF_TOPIC else NEIGHBOURHOOD)

    lines = []
    for number in range(1, articles + 1):
        mark = f"Статья {number}." if language == "ru" else f"{number}-берене."
        count = max(1, draw.choice(source.lengths) // 58)
        lines += [f"{mark} {near(source.headings, 60)}", "1. " + " ".join([phrase() for _ in range(count)])]
    title = f"{near(source.headings, 60)}, {near(source.phrases, NEIGHBOURHOOD)} {_name(draw, language)}"
    return {"language": language, "title": title, "text": "\n".join(lines)}


def _name(draw: random.Random, language: str) -> str:
    """A place, a surname or a number, by Zipf's law."""
    rank = int(300_000 ** draw.random())
    if rank % 5 == 0:
        return f"№ {rank}"
    stem = "".join(SYLLABLES[(rank * 7919 // 90**place) % 90] for place in range(3))
    return (stem + "н").capitalize() + draw.choice(ENDINGS[language])


def _one_of(draw: random.Random, shares: dict[str, int]) -> str:
    return draw.choices(list(shares), list(shares.values()))[0]


if __name__ == "__main__":
    print(file(Path(sys.argv[1]), int(sys.argv[2])))
