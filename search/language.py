"""Telling which language a text is in."""

from collections.abc import Sequence
from functools import cache
from typing import Any

SAMPLE = 2000  # characters; more adds time and no certainty
MIN_SHARE = 0.95  # of the probability that the given languages hold between them
MIN_FIT = 0.01  # of the probability of the likeliest language of all


def language_code(written: str) -> str:
    """A language's code, however people write it: `RU`, or `kg` for Kyrgyz as in ЦБД."""
    code = written.strip().lower()
    return {"kg": "ky", "kir": "ky", "rus": "ru"}.get(code, code)


def detect(text: str, among: Sequence[str]) -> str | None:
    """One of `among`, or None: when the text is too short to tell, or fits none of them."""
    likelihood = dict(_identifier().rank(text[:SAMPLE].lower()))
    if not among or not likelihood.keys() >= set(among):  # A language unknown to the model may be the one.
        return None
    best = max(among, key=likelihood.__getitem__)
    stands_out = likelihood[best] > MIN_SHARE * sum(likelihood[language] for language in set(among))
    fits = likelihood[best] > MIN_FIT * max(likelihood.values())
    return best if stands_out and fits else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # Half a second, which most commands spare.

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
