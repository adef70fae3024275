import pytest
from django.core.management import call_command

from core.errors import Refused
from tests.annotation.records import tamper

FILES, EVENTS = "annotation_releasefile", "core_auditevent"
OTHER_BYTES = f"(SELECT content FROM {FILES} WHERE name = 'manifest.json')"


def test_an_untouched_store_verifies(release, capsys):
    call_command("verify_audit")
    assert [line.split(",")[0] for line in capsys.readouterr().out.splitlines()] == [
        "OK: set:laws",
        "OK: site",
    ]


@pytest.mark.parametrize(
    ("statements", "fault"),
    [
        ([f"UPDATE {EVENTS} SET actor_id = NULL WHERE action = 'sign_off.given'"], "match its hash"),
        ([f"DELETE FROM {EVENTS} WHERE action = 'query.locked'"], "events are missing"),
        ([f"UPDATE {EVENTS} SET \"after\" = '?' WHERE action = 'release.frozen'"], "one that was frozen"),
        (["UPDATE annotation_release SET audit_head = 'other'"], "audit head"),
        ([f"UPDATE {FILES} SET content = {OTHER_BYTES} WHERE name = 'bundle.zip'"], "one that was frozen"),
        ([f"UPDATE {FILES} SET content = {OTHER_BYTES} WHERE name = 'qrels.txt'"], "qrels.txt differs"),
        ([f"UPDATE {FILES} SET name = 'more' WHERE name = 'qrels.txt'"], "more differs.*\n.*qrels.txt"),
        (
            [
                f"DELETE FROM {table}"
                for table in (FILES, "evaluation_trace", "evaluation_run", "annotation_release")
            ],
            "release:1 was frozen and is gone",
        ),
    ],
    ids=["actor", "gap", "unreadable", "head", "bundle", "file", "renamed", "deleted"],
)
def test_tampering_behind_the_guards_is_found(release, statements, fault):
    for statement in statements:
        tamper(statement)
    with pytest.raises(Refused, match=fault):
        call_command("verify_audit")
