"""Who last said what, kept apart from the product: it is told of accepted steps, and reads no record."""

import io
import json
import zipfile
from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Account:
    """Of one query. A word is a verdict with the need that its speaker had in view."""

    wording: str
    need: str
    blind: bool
    owner: str
    owners: set = field(default_factory=set)
    words: dict = field(default_factory=dict)  # by person and code
    signed: tuple | None = None  # the reviewer, and the need and verdicts that they had in view

    def give_to(self, owner):
        self.owner = owner
        self.owners.add(owner)

    def say(self, person, code, verdict, need):
        if self.words.get((person, code), ("", need)) != (verdict, need):
            self.signed = None
        self.words[person, code] = (verdict, need)

    def dismiss_reviewer(self):
        self.words = {key: word for key, word in self.words.items() if key[0] in self.owners}
        self.signed = None

    def word(self, person, code):
        verdict, need = self.words.get((person, code), ("", self.need))
        return verdict if need == self.need else ""

    def check(self, labels):
        assert self.signed, "Nobody has signed this query since it last changed."
        reviewer, *in_view = self.signed
        assert reviewer not in self.owners, "The reviewer has owned the query."
        assert in_view == [self.need, labels], "The reviewer signed something else."
        assert "relevant" in labels.values()
        for code, label in labels.items():
            assert self.word(self.owner, code) == label, f"The owner did not say that of {code}."
            may_be_silent = label == "not_relevant" and not self.blind
            second = self.word(reviewer, code) or (label if may_be_silent else "")
            assert second == label, f"The reviewer did not say that of {code}."


def check_release(bundle, accounts, quotas):
    """`accounts` are those of the live queries, by slot."""
    with zipfile.ZipFile(io.BytesIO(bundle)) as files:
        manifest, evidence = (json.loads(files.read(name)) for name in ("manifest.json", "evidence.json"))
        records = json.loads(files.read(f"relevance-set-v{manifest['release']}.json"))
        qrels = [line.split() for line in files.read("qrels.txt").decode().splitlines()]
    assert Counter(record["language"] for record in records) == +Counter(quotas)
    assert {record["id"] for record in records} == {line[0] for line in qrels} == set(accounts)
    for record, described, signers in zip(records, evidence, manifest["sign_offs"], strict=True):
        account = accounts[record["id"]]
        grades = {code: grade for slot, _, code, grade in qrels if slot == record["id"]}
        account.check({code: ["not_relevant", "relevant"][int(grade)] for code, grade in grades.items()})
        assert set(record["relevant_document_codes"]) == {code for code in grades if grades[code] == "1"}
        assert (record["query"], described["need"]) == (account.wording, account.need)
        assert (signers["owner"], signers["reviewer"]) == (account.owner, account.signed[0])
