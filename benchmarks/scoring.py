"""`taraza score` and `taraza compare` as whole processes, beside the `ir_measures` command."""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks import report
from evaluation.figures import measures

BIN = Path(sys.executable).parent
QUICKEST = ["nDCG@10"]  # For RR@k and Judged@k, ir_measures goes through the run again.
HEADING = ["Task", "Taraza", "ir_measures", "Ratio", "Target", "CPU time, Taraza", "CPU time, ir_measures"]
# Its own command reads a cut-off with `ast.Num`, which Python no longer has.
IR_MEASURES = """import ast, ir_measures.__main__
ir_measures.util._ast_to_value = ast.literal_eval
ir_measures.__main__.main_cli()"""

type Command = Sequence[object]


class Timing(NamedTuple):
    wall: float  # ms
    cpu: float
    output: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=5000, help="of the large run, 1,000 results each")
    queries = parser.parse_args().queries
    dl19 = Path(os.environ.get("TARAZA_TEST_DATA", ""), "trec", "dl19")
    if not dl19.is_dir():
        sys.exit("TARAZA_TEST_DATA must name the folder that holds trec/dl19.")
    with TemporaryDirectory() as folder:
        small = [dl19 / "qrels.dl19-passage.txt", dl19 / "run.bm25-default.dl19.txt"]
        large = write(Path(folder, "large"), queries, depth=1000, runs=1)
        rows = [
            score("DL19", small, measures.STANDARD, repeats=15, times=2),
            score("DL19", small, QUICKEST, repeats=15, times=None),
            score(f"{queries * 1000:,} lines", large, measures.STANDARD, repeats=3, times=3),
            score(f"{queries * 1000:,} lines", large, QUICKEST, repeats=3, times=None),
            compare(write(Path(folder, "many"), 1000, depth=100, runs=10)),
        ]
    print(report.table(HEADING, rows))
    print(f"\nMedians of whole processes, run in turn, on {report.hardware()}.")


def score(
    task: str, files: Sequence[Path], names: Sequence[str], repeats: int, times: int | None
) -> list[str]:
    ours, theirs = race(
        repeats,
        [BIN / "taraza", "score", *files, "--measures", ",".join(names)],
        [sys.executable, "-c", IR_MEASURES, *files, *names],
    )
    printed = {tuple(line.split()) for line in ours.output.splitlines()}
    if odd := [line for line in theirs.output.splitlines() if tuple(line.split()) not in printed]:
        sys.exit(f"On {task}, only ir_measures printed {odd}.")
    what = names[0] if len(names) == 1 else f"{len(names)} measures"
    row = report.Row(f"`score`: {task}, {what}", "ms", ours.wall, theirs.wall, times=times)
    return [*row.cells(), report.figure(ours.cpu, "ms"), report.figure(theirs.cpu, "ms")]


def compare(files: Sequence[Path]) -> list[str]:
    [ours] = race(5, [BIN / "taraza", "compare", *files])
    row = report.Row("`compare`: 10 runs, 1,000 queries, 100 results each", "ms", ours.wall, None, bound=2000)
    return [*row.cells(), report.figure(ours.cpu, "ms"), report.NONE]


def race(repeats: int, *commands: Command) -> list[Timing]:
    """In turn, so that a busy spell of the machine slows them alike."""
    rounds = [[_timed(command) for command in commands] for _ in range(repeats)]
    return [
        Timing(median(one.wall for one in timings), median(one.cpu for one in timings), timings[0].output)
        for timings in zip(*rounds, strict=True)
    ]


def write(folder: Path, queries: int, depth: int, runs: int) -> list[Path]:
    """Qrels and seeded runs. Scores tie only below rank 10: ir_measures has its own tie order for RR@k."""
    folder.mkdir()
    generator = np.random.default_rng(0)
    pools = {100_000 + n: generator.choice(8_800_000, depth, replace=False) for n in range(queries)}
    paths = [folder / "qrels.txt", *(folder / f"run-{number}.txt" for number in range(runs))]
    with paths[0].open("w") as file:
        for query, pool in pools.items():
            file.writelines(f"{query} 0 {code} {generator.integers(3)}\n" for code in pool[:100:5])
    for path in paths[1:]:
        with path.open("w") as file:
            for query, pool in pools.items():
                codes = pool[np.argsort(np.arange(depth) + generator.normal(0, 10, depth))].tolist()
                scores = np.sort(generator.gamma(9, 1, depth))[::-1].round(4)
                scores[:10] += np.arange(10, 0, -1)
                results = enumerate(zip(codes, scores.tolist(), strict=True), 1)
                file.writelines(f"{query} Q0 {code} {rank} {s:.6f} bench\n" for rank, (code, s) in results)
    return paths


def _timed(command: Command) -> Timing:
    cpu, start = _cpu_of_children(), time.perf_counter()
    output = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout
    return Timing(1000 * (time.perf_counter() - start), 1000 * (_cpu_of_children() - cpu), output)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
