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

    def handle(self, user: str, **options: Any) -> None:
        person = User.objects.filter(username=user, is_active=True).first()
        if not person:
            raise Refused(f"No active person has the username {user!r}.")
        self.stdout.write(tokens.create(None, person))
