"""A store of a benchmark's own, used through `taraza …` as a user would."""

import json
import os
import re
import subprocess
import sys
from copy import copy
from pathlib import Path
from typing import Any

TARAZA = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]


class Store:
    def __init__(self, home: Path, **variables: str) -> None:
        foreign = re.compile(r"TARAZA_|DJANGO_|(DATABASE|REDIS|OPENSEARCH|EMAIL)_URL")
        self.env = {name: value for name, value in os.environ.items() if not foreign.match(name)}
        self.env |= {"TARAZA_HOME": str(home), **variables}

    def having(self, **variables: str) -> Store:
        """The same store, under other settings."""
        other = copy(self)
        other.env = self.env | variables
        return other

    def run(self, *arguments: object) -> str:
        done = subprocess.run([*TARAZA, *map(str, arguments)], env=self.env, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"taraza {arguments[0]} failed:\n{done.stderr[-4000:]}")
        return done.stdout

    def call(self, module: str, function: str, *arguments: object) -> Any:
        """What a function of `benchmarks.<module>` returns when it runs inside the store."""
        result = f"{module}.{function}(*{arguments!r})"
        code = f"import json; from benchmarks import {module}; print(json.dumps({result}))"
        return json.loads(self.run("shell", "--no-imports", "--command", code))
