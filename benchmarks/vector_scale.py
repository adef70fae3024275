"""Dense and hybrid search on the generated corpus, with real models and synthetic vectors for its texts."""

from pathlib import Path

from benchmarks import report
from benchmarks.store import Store

HYBRID_MS, RERANKED_MS, CHANGE_S = 150, 700, 2


def measure(store: Store, data: Path) -> list[tuple[str, str, str]]:
    """Fills the store with vectors, which turns on `dense` and `hybrid`, and gives one act a new edition."""
    store = store.having(TARAZA_NEURAL="true")
    store.call("synthetic_vectors", "fill")
    built, took, change = (
        store.call("vector_timings", name, *arguments)
        for name, *arguments in (["building"], ["searching", str(data)], ["changing", str(data)])
    )

    def p95(what: str, key: str, bound: int | None = None) -> tuple[str, str, str]:
        ms = report.p95(took[key]) * 1000
        return (
            f"{what}, p95",
            report.figure(ms, "ms"),
            report.target(f"{bound} ms", ms <= bound) if bound else "",
        )

    followed = change["embedding"] + change["index"]
    return [
        ("Windows, with clustered synthetic vectors", f"{built['windows']:,}", ""),
        ("Vector index from stored embeddings", report.figure(built["seconds"], "s"), ""),
        ("Memory that this adds to the models'", report.figure(built["megabytes"], "MB"), ""),
        p95("Hybrid search without the reranker", "fused", HYBRID_MS),
        p95("Hybrid search with the reranker", "reranked", RERANKED_MS),
        p95("Its dense half: the query's vector and 100 documents", "dense"),
        p95("The same under a filter by type", "filtered"),
        p95("The same, exact, as in a run", "exact"),
        ("Exact top 10 documents that the dense half finds", f"{took['recall']:.1%}", ""),
        (
            f"Vectors after one changed act ({change['windows']} new windows), model loaded",
            f"{followed:.2f} s, of which embedding {change['embedding']:.2f} s",
            report.target(f"{CHANGE_S} s", followed <= CHANGE_S),
        ),
        ("Loading the encoder, once in a process", report.figure(change["loading"], "s"), ""),
    ]
