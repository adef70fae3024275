"""`python -m benchmarks.devices`: the models' runtime on a CUDA GPU against the same on the CPU.

It needs neither Django nor a download. The models have the defaults' architectures with random weights, and a
tokenizer trained on the texts, which are strung together from the benchmarks' queries.
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers import (
    XLMRobertaConfig,
    XLMRobertaForSequenceClassification,
    XLMRobertaModel,
    XLMRobertaTokenizer,
)

from benchmarks import report
from search.neural import runtime

FRAGMENTS, PAGE, PAIRS = 1000, 100, 24
SHAPE = {
    "hidden_size": 384,
    "intermediate_size": 1536,
    "num_attention_heads": 12,
    "max_position_embeddings": 514,
}
SPREAD = 0.05  # of the weights. With the library's own, every text gets nearly the same vector.


def make_models(folder: Path, texts: list[str]) -> None:
    torch.manual_seed(0)
    tokenizer = XLMRobertaTokenizer(model_max_length=512).train_new_from_iterator(texts, 2000)
    config = partial(XLMRobertaConfig, vocab_size=len(tokenizer), initializer_range=SPREAD, **SHAPE)
    XLMRobertaModel(config(num_hidden_layers=6)).save_pretrained(folder / "bert")
    XLMRobertaForSequenceClassification(config(num_hidden_layers=12, num_labels=1)).save_pretrained(
        folder / "reranker"
    )
    for name in ("bert", "reranker"):
        tokenizer.save_pretrained(folder / name)
    bert, mean = SentenceTransformer(str(folder / "bert"), device="cpu")
    encoder = SentenceTransformer(modules=[bert, type(mean)(SHAPE["hidden_size"], "cls")], device="cpu")
    encoder.save(str(folder / "encoder"), create_model_card=False)


def run(folder: Path, queries: list[str], texts: list[str]) -> dict:
    encoder = runtime.Encoder(str(folder / "encoder"), download=False)
    reranker = runtime.Reranker(str(folder / "reranker"), download=False)

    def windows(some: list[str]) -> list[str]:
        return [text[start:end] for text in some for start, end in encoder.spans("", text)]

    def embed() -> np.ndarray:
        """A page at a time and cutting included, as a build does."""
        return np.concatenate(
            [encoder.passages(windows(texts[n : n + PAGE])) for n in range(0, len(texts), PAGE)]
        )

    lists = [
        [(query, window) for window in random.Random(query).sample(windows(texts[:PAGE]), PAIRS)]
        for query in queries[:20]
    ]
    vectors, embedding = _timed(embed)
    scores, reranking = _timed(lambda: np.array([reranker.scores(pairs) for pairs in lists]))
    alone, querying = _timed(lambda: np.array([encoder.query(query) for query in queries]))
    with ThreadPoolExecutor(4) as threads:
        together = np.array(list(threads.map(encoder.query, queries)))
    figures = {
        "Device": str(encoder.device),
        "Windows embedded a second": f"{len(vectors) / embedding:,.0f}",
        "A query's vector": report.figure(1000 * querying / len(queries), "ms"),
        f"Reranking {PAIRS} windows": report.figure(1000 * reranking / len(lists), "ms"),
        "The same vectors from four threads": np.array_equal(alone, together),
    }
    return {"figures": figures, "vectors": vectors, "scores": scores, "weights": encoder.fingerprint}


def _timed(work: Callable[[], np.ndarray]) -> tuple[np.ndarray, float]:
    """The second run, since the first also compiles kernels."""
    work()
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no CUDA device.")
    lines = (Path(__file__).parent / "queries" / "tuning.jsonl").read_text().splitlines()
    queries, draw = [json.loads(line)["query"] for line in lines], random.Random(0)
    texts = [". ".join(draw.choices(queries, k=draw.randint(1, 25))) for _ in range(FRAGMENTS)]
    with tempfile.TemporaryDirectory() as folder:
        make_models(Path(folder), texts)
        gpu = run(Path(folder), queries, texts)
        with patch("torch.cuda.is_available", return_value=False):
            cpu = run(Path(folder), queries, texts)
    print(f"{torch.cuda.get_device_name()}; {report.hardware()}; PyTorch {torch.__version__}.\n")
    rows = [(name, figure, cpu["figures"][name]) for name, figure in gpu["figures"].items()]
    print(report.table(["Measure", "GPU", "CPU"], rows), end="\n\n")
    ours, theirs = gpu["vectors"], cpu["vectors"]
    agreement = [
        ("The same fingerprint of the weights", gpu["weights"] == cpu["weights"]),
        ("Least cosine between a window's two vectors", f"{np.vecdot(ours, theirs).min():.5f}"),
        ("Mean cosine between different windows", f"{np.vecdot(ours[1:], theirs[:-1]).mean():.5f}"),
        (
            "Greatest difference between a pair's two scores",
            f"{abs(gpu['scores'] - cpu['scores']).max():.4f}",
        ),
        ("Standard deviation of the scores", f"{cpu['scores'].std():.4f}"),
    ]
    print(report.table(["GPU against CPU", "Figure"], agreement))


if __name__ == "__main__":
    main()
