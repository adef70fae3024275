import pytest

from core import jobs
from search import retrieval, systems
from search.neural import upkeep
from tests.search.corpora import act, load

LEAVE = "Статья 1. Отпуск\nРаботнику ежегодно предоставляется оплачиваемый отпуск на 28 календарных дней."
THEFT = "Статья 2. Кража\nТайное хищение чужого имущества наказывается лишением свободы."
PASTURE = "1-берене. Жайыт\nЖайытты пайдалануу үчүн малдын ээси төлөм төлөйт."
ACTS = [
    act("labour", LEAVE, type="Кодекс"),
    act(
        "crime", f"Статья 1. Убийство\nУмышленное причинение смерти другому человеку.\n{THEFT}", type="Кодекс"
    ),
    act("pasture", PASTURE, "ky", type="Закон"),
]


def embed(**options):
    with jobs.inline():
        job = upkeep.request(None, **options)
    job.refresh_from_db()
    assert not job.failed, job.error


def found(system, text, **options):
    return [hit.id for hit in retrieval.search(systems.named(system), text, **options)]


@pytest.fixture
def embedded(store, neural):
    load(ACTS)
    embed()
