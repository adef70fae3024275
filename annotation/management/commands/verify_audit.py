from typing import Any

from annotation import integrity
from core.commands import StoreCommand
from core.errors import Refused
from core.models import AuditChain


class Command(StoreCommand):
    help = "Recompute every audit chain, and check each release against its chain and its checksums."

    def handle(self, **options: Any) -> None:
        chains = list(AuditChain.objects.order_by("name"))
        if faults := list(integrity.faults(chains)):
            raise Refused(*faults)
        for chain in chains:
            self.stdout.write(f"OK: {chain.name}, {chain.length} events, head {chain.head}")
        if not chains:
            self.stdout.write("OK: no events yet")
