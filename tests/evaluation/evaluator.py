"""The guide's evaluator as a process."""

import subprocess
import sys

from django.conf import settings


def evaluate(file, *options, env=None):
    """On the suite's store, unless `env` names another."""
    command = [sys.executable, "-m", "search.evaluate_relevance", str(file), *options]
    return subprocess.run(command, env=env, cwd=settings.BASE_DIR, capture_output=True, encoding="utf-8")
