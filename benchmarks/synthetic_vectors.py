"""Stand-ins for the embeddings of a corpus that would take hours to embed. It runs inside a store.

They cluster by act, topic and fragment. The topics and the noise come from the real vectors of a sample, so
real queries fall among them. Windows are cut by an estimate of where the tokens are.
"""

import numpy as np

from core import bulk
from search.models import Fragment
from search.neural import embeddings, loading, windows
from search.neural.embeddings import Passage

TOPICS = 1000
# Shares of the variance. In the real acts' vectors an act explains 0.14 of it, and a fragment 0.67 in all.
ACT, TOPIC, FRAGMENT, WINDOW = 0.14, 0.33, 0.2, 0.33
TOKEN, ROOM = 4, 230  # characters to a token, and tokens to a window


def fill() -> None:
    encoder, draw = loading.encoder(loading.ENCODER), np.random.default_rng(0)
    searched = Fragment.objects.filter(edition__is_latest=True)
    openings = searched.filter(position=0).order_by("pk").values_list(*embeddings.COLUMNS)[:TOPICS]
    real = encoder.passages([Passage.of(*row).window((0, TOKEN * ROOM // 2)) for row in openings])
    mean = real.mean(0)
    _, spread, axes = np.linalg.svd(real - mean, full_matrices=False)
    shape = spread[:, None] * axes / len(real) ** 0.5

    def noise(share: float, count: int) -> np.ndarray:
        return share**0.5 * draw.standard_normal((count, len(shape)), np.float32) @ shape

    for rows in bulk.pages(searched, "edition__document", *embeddings.COLUMNS, size=5000):
        acts_of = {Passage.of(*row[2:]): row[1] for row in rows}
        spans = {each: windows.spans(each.text, range(0, len(each.text), TOKEN), ROOM) for each in acts_of}
        acts, owners = np.unique(list(acts_of.values()), return_inverse=True)
        topics = TOPIC**0.5 * (draw.choice(real, len(spans)) - mean)
        centres = mean + noise(ACT, len(acts))[owners] + topics + noise(FRAGMENT, len(spans))
        vectors = centres.repeat([len(its) for its in spans.values()], axis=0)
        vectors += noise(WINDOW, len(vectors))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        embeddings.keep(encoder.fingerprint, spans, vectors)
