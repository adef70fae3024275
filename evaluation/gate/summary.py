"""An outcome as Markdown, for a build's log or a pull request."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from evaluation.figures import measures
from evaluation.gate.outcome import JUDGED, Outcome

LISTED = 5
SURE = {
    "better": "better, beyond chance",
    "worse": "worse, beyond chance",
    "identical": "the same on every query",
    "no_difference": "no difference that matters",
    "too_few": "too few queries to tell",
}


def markdown(outcome: Outcome) -> str:
    release, count = f"{outcome.release.slug} v{outcome.release.number}", len(outcome.release.queries)
    dropped = ", ".join(f"{name} in {_word(language)}" for language, name in outcome.regressions)
    limit = f"dropped by more than {outcome.tolerance:g}"
    blocks = [
        f"## Relevance gate: {'failed' if dropped else 'passed'}",
        f"{_literal(outcome.candidate.name)} against the baseline of {_literal(release)}"
        f", on {count} {'query' if count == 1 else 'queries'}. "
        + (f"**{dropped} {limit}.**" if dropped else f"Nothing {limit} in any language."),
        "\n".join(_table(outcome)),
        "The gate goes by the size of a drop alone. *How sure* says whether other queries like these "
        "would show it too; p is from a paired randomisation test, with Holm's correction.",
        *_cautions(outcome),
        *_losses(outcome),
    ]
    return "\n\n".join(blocks) + "\n"


def _table(outcome: Outcome) -> Iterator[str]:
    yield "| Language | Measure | Baseline | Now | Change | 95% interval | p | How sure | Gate |"
    yield "|---|---|--:|--:|--:|---|--:|---|---|"
    for language, cells in outcome.differences["by_language"].items():
        for name, cell in cells.items():
            yield _row(
                _word(language), name, cell, "**fail**" if (language, name) in outcome.regressions else "pass"
            )
    for name, cell in outcome.differences["overall"].items():
        yield _row("overall", name, cell, "")


def _row(group: str, name: str, cell: Mapping[str, Any], gate: str) -> str:
    interval = " to ".join(f"{end:+.3f}" for end in cell["interval"] or ()) or "none"
    figures = [f"{cell['base']:.4f}", f"{cell['mean']:.4f}", f"{cell['difference']:+.4f}", interval]
    p = f"{cell['p_holm']:.3f}" if cell["p_holm"] >= 0.001 else "&lt;0.001"
    return "| " + " | ".join([group, name, *figures, p, SURE[cell["verdict"]], gate]) + " |"


def _cautions(outcome: Outcome) -> Iterator[str]:
    before, after = (report["overall"][JUDGED] for report in (outcome.before, outcome.after))
    if after < before:
        yield (
            f"{JUDGED} fell from {before:.2f} to {after:.2f}. A document that nobody judged counts as not "
            "relevant, so this run may be better than it scores."
        )
    rankings, ids = outcome.candidate.rankings, [query.id for query in outcome.release.queries]
    if empty := [query for query in ids if not rankings.get(query)]:
        yield f"Queries with no results, which score 0: {_some(empty)}."
    if unknown := sorted(rankings.keys() - set(ids)):
        yield f"Queries that the release does not have, which are left out: {_some(unknown)}."
    if len({outcome.baseline.corpus_fingerprint, outcome.candidate.corpus_fingerprint} - {""}) > 1:
        yield "The corpus has changed since the baseline, so a difference may not be the system's."


def _losses(outcome: Outcome) -> Iterator[str]:
    losses = []
    for before, after in zip(outcome.before["queries"], outcome.after["queries"], strict=True):
        pairs = {name: (before["measures"][name], after["measures"][name]) for name in measures.LEADING}
        if (loss := max(was - now for was, now in pairs.values())) > 0:
            changes = ", ".join(f"{name} {was:.2f} → {now:.2f}" for name, (was, now) in pairs.items())
            losses.append((loss, f"- {_literal(after['id'])} {_literal(after['query'])}: {changes}"))
    if losses:
        yield f"### Queries that lost most ({min(LISTED, len(losses))} of {len(losses)})"
        yield "\n".join(line for _, line in sorted(losses, key=lambda pair: -pair[0])[:LISTED])


def _some(ids: list[str]) -> str:
    more = f" and {len(ids) - LISTED} more" if len(ids) > LISTED else ""
    return ", ".join(map(_literal, ids[:LISTED])) + more


def _literal(text: str) -> str:
    """A code span, in which no markup, link or @mention acts. It is not safe in a table."""
    line = "".join(character if character.isprintable() else " " for character in text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line or ' '}`"


def _word(language: str) -> str:
    return "".join(filter(str.isalnum, language))
