import json
import re
from pathlib import Path

import pytest

from config import cli


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    """Of 40 queries, the base finds none first, `good` all, and `lucky` five."""
    monkeypatch.chdir(tmp_path)
    slots = [f"{language}-{n:02}" for language in ("ru", "ky") for n in range(1, 21)]
    Path("qrels").write_text("".join(f"{slot} 0 a 1\n" for slot in slots))
    for name, firsts in {"base": 0, "good": 40, "lucky": 5}.items():
        lines = (
            f"{slot} Q0 a 1 {3 if n < firsts else 1} t\n{slot} Q0 b 2 2 t\n" for n, slot in enumerate(slots)
        )
        Path(name).write_text("".join(lines))


def test_each_run_is_compared_with_the_first_and_the_result_repeats(capsys):
    outputs = []
    for _ in range(2):
        cli.main(["taraza", "compare", "qrels", "base", "good", "lucky", "--format", "json"])
        outputs.append(capsys.readouterr().out)
    result = json.loads(outputs[0])
    assert outputs[0] == outputs[1]
    assert (result["base"], result["queries"], [run["name"] for run in result["runs"]]) == (
        "base",
        40,
        ["good", "lucky"],
    )
    assert result["runs"][0]["by_language"]["ky"]["RR@10"]["difference"] == 0.5


def test_the_table_gives_verdicts_in_words_and_explains_a_borderline_one(capsys):
    cli.main(["taraza", "compare", "qrels", "base", "good", "lucky"])
    good, lucky, notes = capsys.readouterr().out.split("\n\n")
    assert re.search(r"RR@10 +all \(40\) +0\.5000 +1\.0000 +\+0\.5000 .* 40/0/0 .* better", good)
    assert re.search(r"R@10 +ky \(20\) .* the same on every query", good)
    assert re.search(r"RR@10 +all \(40\) .*\]\* .* 5/35/0 .* too few queries to tell", lucky)
    assert "the 4 test(s) over all queries, and apart from those the 8 by language" in notes
    assert "* Borderline" in notes


def test_the_problems_of_every_run_are_listed():
    Path("good").write_text("1 Q0 a 1 1 t\n")
    with pytest.raises(SystemExit, match=r"good: None of its query ids.*\nabsent: No such file"):
        cli.main(["taraza", "compare", "qrels", "base", "good", "absent"])
