"""The figures as Markdown tables."""

import math
import os
import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

NONE = "–"


@dataclass(frozen=True)
class Row:
    """One measure of both products. A rate is better when higher, and anything else when lower."""

    measure: str
    unit: str
    ours: float
    theirs: float | None
    times: int | None = None  # the ratio to reach
    bound: int | None = None  # the figure to reach

    def cells(self) -> list[str]:
        rate = self.unit == "/s"
        ratio = None if self.theirs is None else (self.theirs / self.ours) ** (-1 if rate else 1)
        targets = []
        if self.times and ratio:
            targets.append(target(f"{self.times}×", ratio >= self.times))
        if self.bound:
            met = self.ours >= self.bound if rate else self.ours < self.bound
            targets.append(target(f"{'' if rate else 'under '}{self.bound} {self.unit}", met))
        figures = [figure(value, self.unit) for value in (self.ours, self.theirs)]
        return [self.measure, *figures, f"{ratio:.1f}×" if ratio else NONE, "; ".join(targets)]


def figure(value: float | None, unit: str) -> str:
    return NONE if value is None else f"{value:,.{int(value < 100)}f} {unit}"


def target(text: str, met: bool) -> str:
    return f"{text}: {'met' if met else '**missed**'}"


def p95(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def hardware() -> str:
    """Linux only, like the servers that the run starts."""
    described = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(":")[2].strip() for line in described if line.startswith("model name")]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores of {models[0] if models else platform.machine()}, "
        f"{memory:.0f} GiB of memory, Python {platform.python_version()}"
    )
