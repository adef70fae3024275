from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from core.models import Language, User
from core.prepared import prepared
from tests.team import person

pytestmark = pytest.mark.usefixtures("store")


@prepared
def readers(language, after):
    return User.objects.filter(pk__gt=after, is_active=True, languages=language)


def test_each_call_gives_the_rows_of_its_own_arguments():
    both, kyrgyz = person("both"), person("kyrgyz", ["ky"])
    person("gone", is_active=False)
    assert readers("ky", 0) == [both, kyrgyz]
    assert readers("ru", 0) == [both]
    assert readers("ky", both.pk) == [kyrgyz]
    assert readers("ky' OR 'a' = 'a", 0) == []


def test_rows_are_read_afresh_and_never_shared():
    person("first")
    [before] = readers("ru", 0)
    User.objects.update(name="Renamed")
    [after] = readers("ru", 0)
    assert (before.name, after.name) == ("", "Renamed")


def test_the_queryset_is_built_once():
    built = []

    @prepared
    def names(code):
        built.append(code)
        return Language.objects.filter(code=code).values_list("name", flat=True)

    assert (names("ru"), names("ky"), len(built)) == (["Russian"], ["Kyrgyz"], 1)


def test_a_number_that_no_column_holds_matches_nothing():
    person("first")
    assert readers("ru", 10**30) == []


def test_each_thread_uses_its_own_connection():
    first = person("first")

    def read():
        try:
            return readers("ru", 0)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        assert readers("ru", 0) == thread.submit(read).result() == [first]
