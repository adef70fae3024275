"""One spelling of JSON for whatever is hashed, and one for files that people read."""

import hashlib
import json
from typing import Any


def canonical_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def readable_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def whole(value: Any) -> Any:
    """12345.0 as the 12345 that a table or a script meant. A longer number has lost digits, and stays."""
    return int(value) if type(value) is float and value.is_integer() and abs(value) < 1e15 else value


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def digest(value: object) -> str:
    return sha256(canonical_json(value))
