"""The kinds of search system. Each is a module here, named as in `SystemVersion.Kind`."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol, cast

from search.kinds.base import BaseSettings
from search.ranking import Question, Ranking


class Kind(Protocol):
    Settings: type[BaseSettings]

    def rank(self, config: Mapping[str, Any], question: Question) -> Ranking:
        """Raises SearchFailed, and never answers in part."""


def get(name: str) -> Kind:
    return cast(Kind, import_module(f"{__name__}.{name}"))
