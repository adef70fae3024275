"""How well the Kyrgyz stemmer groups the forms of a word, against a treebank's lemmas."""

import csv
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from pathlib import Path
from zlib import crc32

from search import kyrgyz
from search.analysis import normalise


def f1(path: Path, half: int | None = None) -> float:
    """Pairwise F1 over the word types of a TSV file with `form` and `lemma`, stemmed as search folds them.

    A form has its commonest lemma. The lemmas fall into halves 0, on which the stemmer was developed, and 1.
    """
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["form"].isalpha():
                seen[row["form"].lower()][row["lemma"].lower()] += 1
    lemmas = {form: counts.most_common(1)[0][0] for form, counts in seen.items()}
    words = [
        (kyrgyz.stem(normalise(form)), lemma)
        for form, lemma in lemmas.items()
        if half in (None, crc32(lemma.encode()) % 2)
    ]
    return 2 * _pairs(words) / (_pairs(stem for stem, _ in words) + _pairs(lemma for _, lemma in words))


def _pairs(groups: Iterable[Hashable]) -> int:
    return sum(size * (size - 1) // 2 for size in Counter(groups).values())
