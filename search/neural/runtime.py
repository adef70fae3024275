"""Running sentence-transformers' models: on a GPU if there is one, and else a batch on each core."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.util import batch_to_device
from transformers.utils import logging

from core.canonical import canonical_json
from search.neural import packed, windows

WINDOW = 256  # tokens, if the model takes so many
PAIR = 384  # the same for a query together with a window
SPARE = 8  # tokens kept for the model's own, and for a word that is split anew at a window's edge
CPU_BATCH, GPU_BATCH = 10_000, 50_000  # characters
CORES = torch.get_num_threads()

logging.disable_progress_bar()
# Cores that each take a batch of their own never wait for one another, as those that share one do.
_cores = ThreadPoolExecutor(CORES, "model", torch.set_num_threads, (1,))


class Model:
    def __init__(self, kind: Any, name: str, *, download: bool) -> None:
        self.model = kind(
            name, local_files_only=not download, trust_remote_code=False, model_kwargs={"dtype": "float32"}
        ).eval()
        self.device = self.model.device
        self.tokenizing = threading.Lock()  # A tokenizer keeps its truncation and padding as state.

    def speed_up(self, *, first_token_only: bool) -> None:
        if self.device.type == "cpu" and self.model.transformers_model:
            packed.speed_up(self.model.transformers_model, first_token_only=first_token_only)

    def run(self, inputs: Sequence[Any], sizes: Sequence[int], output: str, **options: Any) -> np.ndarray:
        def forward(batch: list[int]) -> torch.Tensor:
            with self.tokenizing:
                features = self.model.preprocess([inputs[n] for n in batch], **options)
            half = torch.autocast("cuda", enabled=self.device.type == "cuda")
            with torch.inference_mode(), half:
                task = {"task": options["task"]} if "task" in options else {}
                return self.model(batch_to_device(features, self.device), **task)[output].float().cpu()

        order = sorted(range(len(inputs)), key=lambda n: -sizes[n])
        on_cpu = self.device.type == "cpu"
        # A small task is cut finer, or one core would finish it alone.
        batches = _batches(order, sizes, min(CPU_BATCH, sum(sizes) // (2 * CORES)) if on_cpu else GPU_BATCH)
        outputs = _cores.map(forward, batches) if on_cpu else map(forward, batches)
        return torch.cat(list(outputs)).numpy()[np.argsort(order)]


class Encoder(Model):
    def __init__(self, name: str, *, download: bool) -> None:
        super().__init__(SentenceTransformer, name, download=download)
        prompts = self.model.prompts
        default = prompts.get(self.model.default_prompt_name)
        documents = (prompts.get(task) for task in ("document", "passage", "corpus"))
        self.prompts = {
            "query": prompts.get("query") or default,
            "document": next(filter(None, documents), default),
        }
        self.window = min(WINDOW, self.model.max_seq_length or WINDOW)
        pooling = [module.pooling_mode for module in self.model if hasattr(module, "pooling_mode")]

        made_of = hashlib.sha256(canonical_json([self.prompts, pooling, self.window]).encode())
        for weights in self.model.parameters():
            made_of.update(weights.detach().cpu().contiguous().numpy())
        self.fingerprint = made_of.hexdigest()
        self.speed_up(first_token_only=pooling == ["cls"] and self.model[1].include_prompt)
        self.dimensions = len(self.query("."))

    def query(self, text: str) -> np.ndarray:
        return self.queries([text])[0]

    def queries(self, texts: Sequence[str]) -> np.ndarray:
        return self._unit_vectors(texts, "query")

    def passages(self, texts: Sequence[str]) -> np.ndarray:
        return self._unit_vectors(texts, "document")

    def spans(self, label: str, text: str) -> list[windows.Span]:
        """Windows of the text, each of which fits the model together with the label."""
        with self.tokenizing:
            taken, tokens = self.model.tokenizer(
                [f"{self.prompts['document'] or ''}{label}", text],
                add_special_tokens=False,
                return_offsets_mapping=True,
                verbose=False,
            )["offset_mapping"]
        room = max(self.window - SPARE - len(taken), self.window // 4)
        return windows.spans(text, [start for start, _ in tokens], room)

    def _unit_vectors(self, texts: Sequence[str], task: str) -> np.ndarray:
        sizes = [len(text) for text in texts]
        vectors = self.run(texts, sizes, "sentence_embedding", prompt=self.prompts[task], task=task)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


class Reranker(Model):
    def __init__(self, name: str, *, download: bool) -> None:
        super().__init__(CrossEncoder, name, download=download)
        built_as = self.model.config.architectures or []
        # The library would put a head of random weights on an encoder, and say so only in its log.
        if not any(kind.endswith(("ForSequenceClassification", "ForCausalLM")) for kind in built_as):
            raise ValueError("It is not a cross-encoder.")
        if self.model.num_labels != 1:
            raise ValueError("It does not give one score to a pair.")
        self.model.max_seq_length = min(PAIR, self.model.max_seq_length or PAIR)
        self.speed_up(first_token_only=built_as[0].endswith("ForSequenceClassification"))

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The logit of each (query, passage)."""
        sizes = [len(query) + len(passage) for query, passage in pairs]
        prompt = self.model.prompts.get(self.model.default_prompt_name)
        return self.run(pairs, sizes, "scores", prompt=prompt).ravel().tolist()


def _batches(order: list[int], sizes: Sequence[int], limit: int) -> Iterator[list[int]]:
    """Neighbours in an order that starts with the longest."""
    start = 0
    while start < len(order):
        count = max(1, limit // max(sizes[order[start]], 50))
        yield order[start : start + count]
        start += count
