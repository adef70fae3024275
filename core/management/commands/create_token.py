from argparse import ArgumentParser
from typing import Any

from core import tokens
from core.commands import StoreCommand
from core.errors import Refused
from core.models import User


class Command(StoreCommand):
    help = "Print a new API token for a person. It is shown only this once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--name", default="", help="what the token is for")
        parser.add_argument(
            "--days", type=int, default=tokens.DEFAULT_DAYS, help="how long it lasts (default: %(default)s)"
        )
        parser.add_argument(
            "--write", action="store_true", help="let it make changes; otherwise it only reads"
        )

    def handle(self, user: str, name: str, days: int, write: bool, **options: Any) -> None:
        person = User.objects.filter(username=user, is_active=True).first()
        if not person:
            raise Refused(f"No active person has the username {user!r}.")
        self.stdout.write(tokens.create(None, person, name, days=days, can_write=write))
