import pytest
from django.db import IntegrityError, connection

from search import systems
from tests.search.corpora import act, load


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE search_fragment SET text = ''",
        "DELETE FROM search_fragment",
        "UPDATE search_edition SET title = ''",
        "UPDATE search_edition SET date = '2020-01-01'",
        "DELETE FROM search_edition",
        "UPDATE search_document SET code = '2'",
        "UPDATE search_systemversion SET config = '{}'",
        "DELETE FROM search_systemversion",
    ],
)
def test_the_database_keeps_what_judgments_and_runs_point_to(store, statement):
    load([act("1", "Текст.")])
    systems.current()
    with pytest.raises(IntegrityError, match="never"), connection.cursor() as cursor:
        cursor.execute(statement)
