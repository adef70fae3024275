"""The `taraza` command: Django's commands, plus those that need no store and so start without Django."""

import io
import os
import sys
from importlib import import_module

from core.errors import Refused

STANDALONE = {
    "score": "evaluation.files.score_command",
    "compare": "evaluation.files.compare_command",
    "gate": "evaluation.gate.command",
    "verify": "annotation.verification",
}


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):  # It carries data, which must not vary with the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        if argv[1:] in ([], ["-h"], ["--help"], ["--version"]):
            import_module("config.overview").show(argv[-1])
        elif argv[1] in STANDALONE:
            import_module(STANDALONE[argv[1]]).main(argv[2:])
        else:
            _manage(argv)
    except Refused as refusal:
        sys.exit(str(refusal))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # A reader such as `head` has had enough. Python would flush again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _manage(argv: list[str]) -> None:
    if argv[1:2] == ["demo"]:
        from config import home  # What it imports would add a fifth to a small `score`.

        home.set_demo_apart()
        os.environ["TARAZA_NEURAL"] = "false"  # The demo starts at once, and downloads nothing.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    try:
        execute_from_command_line(argv)
    except OperationalError as error:
        raise Refused(f"The database did not answer: {error}") from error
