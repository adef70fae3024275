"""Coordinates for inline SVG charts, in whole units so that no locale can write them with a comma. Pure."""

from collections.abc import Mapping, Sequence
from math import log
from typing import Any

LEFT, RIGHT, TOP, BOTTOM = 44, 590, 12, 212  # the plot, in a view box of 600 by 240
MOST_BARS = 270


def recall_curves(depths: Sequence[int], stages: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    """Depth runs on a logarithmic scale."""
    xs = [round(LEFT + (RIGHT - LEFT) * log(k) / log(depths[-1])) for k in depths]
    return {
        "columns": list(zip(xs, depths, strict=True)),
        "rows": [(_y(value, 0, 1), value) for value in (0, 0.25, 0.5, 0.75, 1)],
        "lines": {
            stage: " ".join(f"{x},{_y(value, 0, 1)}" for x, value in zip(xs, values, strict=True))
            for stage, values in stages.items()
        },
    }


def differences(by_query: Mapping[str, float]) -> dict[str, Any]:
    """One bar a query, from the largest gain to the largest loss. A large set is thinned evenly."""
    ordered = sorted(by_query.items(), key=lambda pair: -pair[1])
    if len(ordered) > MOST_BARS:
        ordered = [ordered[round(n * (len(ordered) - 1) / (MOST_BARS - 1))] for n in range(MOST_BARS)]
    step, zero = (RIGHT - LEFT) / len(ordered), _y(0, -1, 1)
    return {
        "rows": [(_y(value, -1, 1), value) for value in (-1, -0.5, 0, 0.5, 1)],
        "bars": [
            {
                "id": query,
                "value": value,
                "x": round(LEFT + n * step),
                "width": max(1, min(40, round(step * 0.8))),
                "y": min(zero - 1, _y(value, -1, 1)),
                "height": max(2, abs(_y(value, -1, 1) - zero)),
            }
            for n, (query, value) in enumerate(ordered)
        ],
    }


def _y(value: float, low: float, high: float) -> int:
    return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low))
