"""The command line, and the three exit statuses."""

import argparse
import sys
from pathlib import Path

from core.errors import Refused

PASSED, REGRESSED, ERROR = 0, 1, 2
TOLERANCE = 0.02
WAIT = 1800


def main(argv: list[str]) -> None:
    options = _parse(argv)
    try:
        status = _gate(options)
    except Exception as error:  # Python's own status for one is 1, which would read as a regression.
        print(error if isinstance(error, Refused) else f"{type(error).__name__}: {error}", file=sys.stderr)
        status = ERROR
    sys.exit(status)


def _gate(options: argparse.Namespace) -> int:
    # Imported here, so that a broken installation is an error like any other.
    from core.files import read_file
    from evaluation.gate import outcome, sides, summary

    candidate = sides.read_run(read_file(options.run), options.run.name) if options.run else None
    if options.url is not None:
        from evaluation.gate.server import Server

        server = Server(options.url, options.set, options.release)
        release = sides.read_release(server.get("bundle.zip"))
        baseline = sides.read_run(server.get("baseline.json"), "baseline.json")
        if not candidate:
            candidate = sides.read_run(server.run(options.system, options.wait), options.system)
        aliases = server.aliases()
    else:
        release = sides.read_release(read_file(options.bundle))
        baseline = sides.read_run(read_file(options.baseline), options.baseline.name)
        aliases = {}
        if not candidate:
            from evaluation.gate import local

            candidate = local.search(options.system, release, baseline)
    decided = outcome.decide(release, baseline, candidate, aliases, options.tolerance)
    print(summary.markdown(decided), end="", flush=True)
    return REGRESSED if decided.regressions else PASSED


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "taraza gate",
        description="Score a run or a system against a release's baseline, and print a Markdown summary.",
        epilog="Exits 1 if R@10 or RR@10 drops by more than the tolerance in any language, 2 on an error.",
    )
    labels = parser.add_mutually_exclusive_group(required=True)
    labels.add_argument("--bundle", metavar="FILE", type=Path, help="the release's bundle.zip")
    labels.add_argument("--url", help="the server; the token is read from TARAZA_TOKEN")
    parser.add_argument("--baseline", metavar="RUN", type=Path, help="baseline.json or baseline.trec")
    parser.add_argument("--set", metavar="SLUG")
    parser.add_argument("--release", metavar="N", type=int)
    tried = parser.add_mutually_exclusive_group(required=True)
    tried.add_argument("--run", metavar="FILE", type=Path, help="a TREC run, or an evaluation JSON")
    tried.add_argument("--system", metavar="NAME", help="of the server with --url, else of the local store")
    parser.add_argument("--tolerance", type=float, default=TOLERANCE, help="absolute (default: %(default)s)")
    parser.add_argument(
        "--wait",
        metavar="SECONDS",
        type=int,
        default=WAIT,
        help="for a run on the server (default: %(default)s)",
    )
    options = parser.parse_args(argv)
    given = {
        name for name in ("bundle", "baseline", "url", "set", "release") if vars(options)[name] is not None
    }
    if given not in ({"bundle", "baseline"}, {"url", "set", "release"}):
        parser.error("give --bundle with --baseline, or --url with --set and --release")
    if not 0 <= options.tolerance <= 1:
        parser.error("--tolerance is from 0 to 1")
    return options
