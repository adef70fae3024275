"""Getting a model when it is first needed, once for all the threads of a process."""

import threading
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.translation import gettext as _

from search.errors import SearchFailed

if TYPE_CHECKING:
    from search.neural.runtime import Encoder, Reranker

ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"

_lock = threading.Lock()
_loaded: dict[tuple[str, str], tuple[object, Any]] = {}


def available() -> bool:
    return settings.TARAZA_NEURAL and find_spec("sentence_transformers") is not None


def require() -> None:
    if not available():
        raise SearchFailed(
            _(
                "Search by meaning needs the neural extra. In Taraza's folder run `make neural` or "
                "`pip install '.[neural]'`, and do not set TARAZA_NEURAL=false. The demo runs without it."
            )
        )


def encoder(name: str, *, download: bool = True) -> Encoder:
    return _get("Encoder", name, download)


def reranker(name: str) -> Reranker:
    return _get("Reranker", name, download=True)


def is_on_disk(name: str) -> bool:
    """This loads no model."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_absolute() or Path(name).is_dir():
        return Path(name, "config.json").is_file()
    return isinstance(try_to_load_from_cache(name, "config.json"), str)


def _get(role: str, name: str, download: bool) -> Any:
    require()
    try:
        try:
            return _from_disk(role, name)
        except OSError:
            if not download or Path(name).is_dir():
                raise
        _kind(role)(name, download=True)  # Outside the lock, or every other model would wait for it.
        return _from_disk(role, name)
    except Exception as error:  # Each layer of the library has errors of its own for a bad model.
        message = _("The model %(name)s could not be loaded: %(error)s")
        raise SearchFailed(message % {"name": name, "error": error}) from error


def _from_disk(role: str, name: str) -> Any:
    with _lock:
        kind, stamp = _kind(role), _stamp(name)
        if (role, name) not in _loaded or _loaded[role, name][0] != stamp:
            _loaded[role, name] = stamp, kind(name, download=False)
        return _loaded[role, name][1]


def _kind(role: str) -> Any:
    from search.neural import runtime

    return getattr(runtime, role)


def _stamp(name: str) -> object:
    """Changes when the model's files do, so that a running server and a new command agree on the weights."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return {path: path.stat().st_mtime_ns for path in Path(name).rglob("*") if path.is_file()}
    return try_to_load_from_cache(name, "config.json")  # a path that holds the revision
