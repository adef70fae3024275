from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command

from core import serving
from core.commands import StoreCommand


class Command(StoreCommand):
    help = "Serve the site and run its jobs. An embedded store is migrated first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s; 0 takes a free one")
        parser.add_argument(
            "--no-worker", dest="worker", action="store_false", help="leave jobs to `taraza worker`"
        )

    def execute(self, *args: Any, **options: Any) -> Any:
        serving.check_port(options["host"], options["port"])
        if not settings.DATABASE_URL:  # Other processes may share a server, so its owner picks the moment.
            call_command("migrate", verbosity=0)
        return super().execute(*args, **options)

    def handle(self, host: str, port: int, worker: bool, **options: Any) -> None:
        serving.run(host, port, worker=worker)
