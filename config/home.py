"""The folder that holds an installation's state."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path


def locate() -> Path:
    home = Path(os.environ.get("TARAZA_HOME") or user_data_path("taraza")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def set_demo_apart() -> None:
    """Unless a folder was named, give the demo its own, and none of a real installation's servers."""
    if not os.environ.get("TARAZA_HOME"):
        os.environ["TARAZA_HOME"] = str(user_data_path("taraza-demo"))
        for name in ("DATABASE_URL", "REDIS_URL", "OPENSEARCH_URL", "TARAZA_URL", "TARAZA_SECRET_KEY"):
            os.environ.pop(name, None)


def secret_key(home: Path) -> str:
    """The key made on first start. A hard link publishes it, so racing processes all read the same one."""
    path = home / "secret_key"
    if not path.exists():
        with NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text()
