"""Search quality on the real acts, beside stock OpenSearch: see docs/benchmarks.md."""

import argparse
import json
import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks import questions, report, stemming, stock
from benchmarks.questions import Labelled, Rankings
from benchmarks.store import Store
from tests import stack

SYSTEMS = ("lexical", "dense", "hybrid")
GROUPS = {"ru": "Russian", "ky": "Kyrgyz", "reference": "References", "cross-language": "Kyrgyz to Russian"}
BEIR = {"xquad-ru": "ru", "belebele-ky": "ky"}
PLAIN = str.maketrans("өүңӨҮҢ", "оунОУН")

type Sets = Mapping[str, Mapping[str, Sequence[Labelled]]]


def loaded(home: Path, corpus: Path, *, embed: bool, **variables: str) -> Store:
    store = Store(home, **variables)
    store.run("migrate")
    store.run("import_corpus", corpus, *([] if embed else ["--lexical-only"]))
    return store


def search(store: Store, system: str, queries: Sequence[Labelled], by: str = "article") -> Rankings:
    print(f"{system}: {len(queries)} queries", file=sys.stderr)
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(
            json.dumps({"id": q.id, "language": q.language, "query": q.query}) + "\n" for q in queries
        )
        file.flush()
        run = store.run("search", "--queries", file.name, "--system", system, "--by", by, "--format", "trec")
    rankings = defaultdict(list)
    for query_id, _, found, *_ in map(str.split, run.splitlines()):
        rankings[query_id].append(found)
    return rankings


def quality(sets: Sets, theirs: Sequence[Rankings], ours: Mapping[str, Rankings]) -> str:
    """The peer gets the better of its query types in each row."""

    def cell(queries: Sequence[Labelled], rankings: Rankings) -> str:
        return "{:.2f} ({:.2f})".format(
            *(questions.mean(m, queries, rankings) for m in ("recip_rank", "recall_10"))
        )

    rows = []
    for name, groups in sets.items():
        for group, label in GROUPS.items():
            if queries := groups.get(group):
                scores = [questions.mean("recip_rank", queries, rankings) for rankings in theirs]
                best = max(questions.mean("recip_rank", queries, rankings) for rankings in ours.values())
                cells = [cell(queries, r) for r in (theirs[scores.index(max(scores))], *ours.values())]
                ratio = f"{best / max(scores):.1f}×" if max(scores) else report.NONE
                rows.append([name, f"{label} ({len(queries)})", *cells, ratio])
    return report.table(
        ["Set", "Queries", "Stock OpenSearch", *(f"`{name}`" for name in ours), "Best to stock"], rows
    )


def without_kyrgyz_letters(store: Store, sets: Sets, ours: Mapping[str, Rankings]) -> Iterator[list[str]]:
    typed = sets["questions"]["ky"]
    plain = [replace(query, query=query.query.translate(PLAIN)) for query in typed]
    for system in [name for name in ours if name != "dense"]:
        with_them, without = (
            questions.mean("recip_rank", typed, r) for r in (ours[system], search(store, system, plain))
        )
        yield [f"`{system}`, Kyrgyz MRR@10 with and without ө/ү/ң", f"{with_them:.3f}, {without:.3f}"]


def shared_top(a: Rankings, b: Rankings) -> float:
    return fmean(len({*a[key]} & {*b[key]}) / max(len(a[key]), len(b[key])) for key in {*a, *b})


def on_beir(data: Path, folder: Path, systems: Sequence[str]) -> Iterator[list[str]]:
    for name, language in BEIR.items():
        store = loaded(folder / name, data / name / "corpus.jsonl", embed=len(systems) > 1)
        queries = questions.beir(data / name, language)
        values = [
            questions.mean("ndcg_cut_10", queries, search(store, s, queries, "document")) for s in systems
        ]
        measure = f"{name} ({len(queries)} queries), nDCG@10 of {', '.join(f'`{s}`' for s in systems)}"
        yield [measure, ", ".join(f"{value:.3f}" for value in values)]


def of_vectors(
    embedded: Store, server: Store, acts: Path, queries: Sequence[Labelled]
) -> Iterator[list[str]]:
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as kept:  # Spares the server store the same embedding.
        embedded.run("dumpdata", "search.Embedding", "--format=jsonl", "--output", kept.name)
        server.run("loaddata", kept.name)
    server.run("import_corpus", acts)
    recall = server.call("embedding", "recall", [query.query for query in queries])
    yield ["Exact top 10 that pgvector's index finds", f"{recall:.1%}"]
    speed = embedded.call("embedding", "speed")
    rates = f"{speed['ours']:.0f}, {speed['stock']:.0f} ({speed['ours'] / speed['stock']:.1f}×)"
    yield ["Windows embedded a second, ours and stock sentence-transformers'", rates]
    yield ["Mean cosine between those two's vectors", f"{speed['cosine']:.4f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ranking", description=__doc__)
    parser.add_argument("--lexical-only", action="store_true", help="leave out what needs the neural extra")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the embedded stores and their vectors"
    )
    options = parser.parse_args()
    data = Path(os.environ.get("TARAZA_TEST_DATA", "")).resolve()
    acts = data / "acts" / "acts.jsonl.gz"
    if not acts.exists():
        parser.error("TARAZA_TEST_DATA must name a folder with acts/ and retrieval/.")
    neural = not options.lexical_only
    systems = SYSTEMS if neural else SYSTEMS[:1]
    paths = [data / "acts" / "questions.jsonl", questions.OWN / "tuning.jsonl", questions.OWN / "test.jsonl"]
    sets = {path.stem: questions.on_acts(path) for path in paths}
    everything = [query for groups in sets.values() for queries in groups.values() for query in queries]
    stack.install()

    with ExitStack() as held:
        scratch = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="taraza-bench-")))
        folder = options.keep or scratch
        embedded, ours, pace = loaded(folder / "acts", acts, embed=neural), {}, []
        for system in systems:
            began = time.monotonic()
            ours[system] = search(embedded, system, everything)
            pace.append(f"{(time.monotonic() - began) / len(everything) * 1000:.0f} ms")

        ports = stack.free_ports(3)
        opensearch = held.enter_context(stack.OpenSearch(*ports[:2])).wait().url
        database = held.enter_context(stack.PostgreSQL(ports[2])).wait().url
        peer = stock.StockOpenSearch(opensearch, embedded.call("stock", "articles"))
        theirs = [peer.rankings(everything, match_type) for match_type in stock.TYPES]
        print(f"{report.hardware()}.", quality(sets, theirs, ours), "", sep="\n\n", end="", flush=True)

        server = loaded(
            scratch / "server", acts, embed=False, OPENSEARCH_URL=opensearch, DATABASE_URL=database
        )
        shared = shared_top(ours["lexical"], search(server, "lexical", everything))
        f1 = stemming.f1(data / "retrieval" / "ud-ky-lemmas" / "lemmas.tsv")
        others = [
            [f"Time a query of {', '.join(f'`{system}`' for system in systems)}", ", ".join(pace)],
            *without_kyrgyz_letters(embedded, sets, ours),
            *on_beir(data / "retrieval", folder, systems),
            ["Kyrgyz stemmer, pairwise F1", f"{f1:.3f}"],
            ["Top 10 that tantivy and OpenSearch share", f"{shared:.1%}"],
            *(of_vectors(embedded, server, acts, everything) if neural else []),
        ]
    print(report.table(["Measure", "Figure"], others))


if __name__ == "__main__":
    main()
