import os
import secrets
from argparse import ArgumentParser
from contextlib import ExitStack
from functools import cache
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from annotation.sample import store
from core import serving
from core.commands import progress_bar

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = "Serve the site with invented sample data, in a folder of its own unless TARAZA_HOME is set."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s; 0 takes a free one")

    def handle(self, port: int, **options: Any) -> None:
        serving.check_port(HOST, port)
        chosen = os.environ.get("TARAZA_DEMO_PASSWORD")
        password = chosen or secrets.token_hex(6)
        with ExitStack() as shown:
            # A later start has nothing to load, and so shows no bar.
            bar = cache(lambda: shown.enter_context(progress_bar("Loading the sample", "queries")))
            store.prepare(password, lambda done, total: bar()(done, total))
        self.stdout.write(
            f"The demo's data is invented and model-labelled. Its folder is {settings.TARAZA_HOME}\n"
            f"Users: {', '.join(store.ROLES)}\n"
            + ("Their password is the one in TARAZA_DEMO_PASSWORD." if chosen else f"Password: {password}")
        )
        serving.serve(HOST, port)
