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
