from argparse import ArgumentParser
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from itertools import product
from typing import Any

from django.conf import settings

from core.errors import Refused
from search import codes
from search.management.importing import ImportCommand
from search.sources import cbd
from search.sources.cbd_client import Client, Pace


class Command(ImportCommand):
    help = (
        "Fetch acts from the ministry's API and index them. Run it again to resume, or to fetch what changed."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "acts", metavar="CODE", nargs="*", help="an act's code in either form, or its link"
        )
        repeated: dict[str, Any] = {"action": "append", "default": []}
        parser.add_argument("--type", help=f"ЦБД's id, or one of: {', '.join(cbd.TYPES)}", **repeated)
        parser.add_argument("--status", help=f"ЦБД's id, or one of: {', '.join(cbd.STATUSES)}", **repeated)
        parser.add_argument("--authority", metavar="ID", help="ЦБД's id of the authority", **repeated)
        parser.add_argument("--all", action="store_true", help="every act, which takes days")
        parser.add_argument("--refetch", action="store_true", help="fetch unchanged acts too")

    def handle(self, acts: list[str], **options: Any) -> None:
        filters = {
            "refTypeId": [_id("--type", typed, cbd.TYPES) for typed in options["type"]],
            "refStatusId": [_id("--status", typed, cbd.STATUSES) for typed in options["status"]],
            "authoritiesId": [_id("--authority", typed, {}) for typed in options["authority"]],
        }
        filters = {key: ids for key, ids in filters.items() if ids}
        if bool(acts) + bool(filters) + options["all"] != 1:
            raise Refused(
                "Give one of these: acts' codes; filters (--type, --status, --authority); or --all."
            )
        wanted = list(dict.fromkeys(map(codes.from_text, acts)))
        lists = [] if acts else [dict(zip(filters, ids, strict=True)) for ids in product(*filters.values())]
        with closing(Client(settings.TARAZA_CBD_URL, Pace())) as client:
            harvest = cbd.Harvest(None, client, self.stderr.write, refetch=options["refetch"])
            self.run_import(partial(harvest.run, wanted, lists), "acts")
        self.stdout.write(
            f"Acts: {harvest.fetched} fetched, {harvest.unchanged} unchanged, {harvest.failed} failed"
        )
        if harvest.stopped:
            raise Refused(harvest.stopped, "What was fetched is kept. Run this again to go on.")
        if harvest.failed:
            raise Refused(
                "The acts named above failed, and the rest are stored. Run this again to retry them."
            )
        if not harvest.fetched + harvest.unchanged:
            raise Refused("ЦБД lists no act under these filters.")


def _id(option: str, typed: str, names: Mapping[str, str]) -> str:
    typed = typed.strip()
    known = {name.casefold(): code for name, code in names.items()}
    if code := known.get(typed.casefold()):
        return code
    if not typed or not typed.isascii():
        raise Refused(f"{option} takes {', '.join(['an id in ЦБД', *names])}; not {typed!r}.")
    return typed
