import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from search.errors import SearchFailed
from search.neural import loading
from tests.search.neural.conftest import LEAVE, PASTURE, THEFT

TEXTS = [THEFT, "Налог", LEAVE * 4, PASTURE]

pytestmark = pytest.mark.usefixtures("neural")


@pytest.fixture(scope="module")
def stock():
    library = pytest.importorskip("sentence_transformers", reason="`make neural` adds the neural extra")
    return library.SentenceTransformer(loading.ENCODER, model_kwargs={"dtype": "float32"})


def test_our_vectors_are_the_librarys(stock):
    cosines = (loading.encoder(loading.ENCODER).passages(TEXTS) * stock.encode(TEXTS)).sum(1)
    assert cosines.min() > 0.999


def test_a_folders_own_pooling_and_prompts_are_used_on_a_cpu_without_bfloat16(stock, tmp_path, monkeypatch):
    from sentence_transformers import SentenceTransformer

    prompts = {"query": "вопрос: ", "document": "текст: "}
    theirs = SentenceTransformer(modules=[stock[0], type(stock[1])(384, "mean")], prompts=prompts)
    theirs.save(str(tmp_path), create_model_card=False)
    monkeypatch.setattr("torch.cpu.get_capabilities", dict)
    ours = loading.encoder(str(tmp_path))
    assert ours.fingerprint != loading.encoder(loading.ENCODER).fingerprint
    assert np.allclose(
        ours.passages(TEXTS), theirs.encode_document(TEXTS, normalize_embeddings=True), atol=1e-4
    )
    assert np.allclose(ours.query(THEFT), theirs.encode_query(THEFT, normalize_embeddings=True), atol=1e-4)


def test_our_reranking_scores_are_the_librarys():
    from sentence_transformers import CrossEncoder

    pairs = [("сколько длится отпуск", text) for text in TEXTS]
    ours = loading.reranker(loading.RERANKER).scores(pairs)
    assert ours == pytest.approx(
        CrossEncoder(loading.RERANKER).predict(pairs, activation_fn=lambda x: x), abs=0.2
    )


def test_threads_get_the_same_vectors():
    encoder = loading.encoder(loading.ENCODER)
    with ThreadPoolExecutor(4) as threads:
        assert np.array_equal(
            list(threads.map(encoder.query, TEXTS * 3)), list(map(encoder.query, TEXTS * 3))
        )


def test_a_cached_model_loads_with_no_network(monkeypatch):
    loading.encoder(loading.ENCODER)
    asked = []
    monkeypatch.setattr(loading, "_loaded", {})
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: asked.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: asked.append(address))
    assert loading.encoder(loading.ENCODER).query("закон").shape == (384,)
    assert asked == []


def test_an_encoder_is_refused_as_a_reranker():
    loading.encoder(loading.ENCODER)
    with pytest.raises(SearchFailed, match="not a cross-encoder"):
        loading.reranker(loading.ENCODER)
