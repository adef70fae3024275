import sys
from typing import Any

from django.core.management.base import BaseCommand

from core import health


class Command(BaseCommand):
    help = "Name what is wrong with this installation, and the cure. Exits with 1 if there is a fault."
    requires_system_checks: list[str] = []

    def handle(self, **options: Any) -> None:
        faulty = False
        for result in health.examine():
            faulty |= result.faulty
            if not result.findings:
                self.stdout.write(f"{'ok' if result.checked else 'skipped':9}{result.title}")
            for finding in result.findings:
                self.stdout.write(
                    f"{'FAULT' if finding.fault else 'warning':9}{result.title}: {finding.what}"
                )
                self.stdout.write(f"{'':9}Cure: {finding.cure}")
        if faulty:
            sys.exit(1)
