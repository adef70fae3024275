import pytest

from search.models import Document


@pytest.mark.parametrize(
    ("status", "in_force"),
    [
        ("Действует", True),
        ("кучундо", True),
        ("Не действует", False),
        ("Утратил силу", False),
        ("Не вступил в силу", False),
        ("Күчүн жоготту", False),
        ("", None),
        ("Проект", None),
    ],
)
def test_only_a_known_status_says_whether_an_act_is_in_force(status, in_force):
    assert Document(status=status).in_force is in_force
