from argparse import ArgumentParser
from typing import Any

from core.commands import StoreCommand
from core.errors import Refused
from core.links import absolute
from core.login import resets, totp
from core.models import User


class Command(StoreCommand):
    help = "Print a link that sets a person's password. It works once, for a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--clear-totp", action="store_true", help="also switch their two-step login off")

    def handle(self, user: str, clear_totp: bool, **options: Any) -> None:
        person = User.objects.filter(username=user, is_active=True).first()
        if not person:
            raise Refused(f"No active person has the username {user!r}.")
        if clear_totp:
            was_on = totp.switch_off(None, person)
            self.stderr.write("Two-step login is off now." if was_on else "Two-step login was not on.")
        self.stdout.write(absolute(resets.issue(None, person)))
