"""Stand-ins for the embeddings of a corpus that would take hours to embed. It runs inside a store.

They cluster by topic and then by act. The topics and the noise come from the real vectors of a sample, so
real queries fall among them. Windows are cut by an estimate of where the tokens are.
"""

import numpy as np

from search import indexing
from search.models import Fragment
from search.neural import embeddings, loading, windows
from search.neural.embeddings import Passage

TOPICS = 1000
TOPIC, ACT, WINDOW = 0.7, 0.5, 0.5  # their shares of a vector's distance from the mean
TOKEN, ROOM = 4, 230  # characters to a token, and tokens to a window


def fill() -> None:
    encoder, draw = loading.encoder(loading.ENCODER), np.random.default_rng(0)
    searched = Fragment.objects.filter(edition__is_latest=True)
    openings = searched.filter(position=0).order_by("pk").values_list(*embeddings.COLUMNS)[:TOPICS]
    real = encoder.passages([Passage.of(*row).window((0, TOKEN * ROOM // 2)) for row in openings])
    mean = real.mean(0)
    _, spread, axes = np.linalg.svd(real - mean, full_matrices=False)
    shape = spread[:, None] * axes / len(real) ** 0.5

    def noise(count: int) -> np.ndarray:
        return draw.standard_normal((count, len(shape)), np.float32) @ shape

    for rows in indexing.pages(searched, "edition__document", *embeddings.COLUMNS, size=5000):
        acts_of = {Passage.of(*row[2:]): row[1] for row in rows}
        spans = {each: windows.spans(each.text, range(0, len(each.text), TOKEN), ROOM) for each in acts_of}
        counts = [len(its) for its in spans.values()]
        acts, owners = np.unique(np.repeat(list(acts_of.values()), counts), return_inverse=True)
        centres = TOPIC * (real[draw.integers(len(real), size=len(acts))] - mean) + ACT * noise(len(acts))
        vectors = mean + centres[owners] + WINDOW * noise(len(owners))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        embeddings.keep(encoder.fingerprint, spans, vectors)
