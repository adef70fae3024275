import json
import random
import re
import subprocess
import sys

import pytest
import pytrec_eval

from config import cli
from tests.cli import TARAZA

CUT = {"recall": "R", "P": "P", "ndcg_cut": "nDCG", "map_cut": "AP", "success": "Success", "unj": "Judged"}
WHOLE = {"map": "AP", "bpref": "Bpref", "recip_rank": "RR", "ndcg": "nDCG", "set_P": "P", "set_recall": "R"}


def ours(name):
    family, _, k = name.rpartition("_")
    return f"{CUT[family]}@{k}" if family in CUT else WHOLE.get(name)


@pytest.fixture
def score(capsys):
    def run(*arguments):
        cli.main(["taraza", "score", *map(str, arguments), "--format", "json"])
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def files(tmp_path):
    (tmp_path / "qrels").write_text("ru-01 0 a 1\nru-02 0 a 1\nru-02 0 b 1\nky-01 0 a 1\n")
    (tmp_path / "run").write_text("ru-01 Q0 b 1 2 t\nru-01 Q0 a 2 1 t\nru-02 Q0 a 1 1 t\nen-01 Q0 a 1 1 t\n")
    return [str(tmp_path / "qrels"), str(tmp_path / "run")]


@pytest.mark.parametrize(
    ("qrels", "run", "threshold", "published"),
    [
        ("nist/qrels.test", "nist/results.test", 1, "nist/out.test.aq"),
        ("nist/qrels.test.with-comments", "nist/results.trunc", 1, "nist/out.test.aqc"),
        ("nist/qrels.rel_level", "nist/results.test", 2, "nist/out.test.aql"),
        ("dl19/qrels.dl19-passage.txt", "dl19/run.bm25-default.dl19.txt", 2, "dl19/published.eval"),
    ],
)
def test_published_figures_are_reproduced_to_four_decimals(
    shared_data, score, qrels, run, threshold, published
):
    folder = shared_data / "trec"
    lines = [line.split() for line in (folder / published).read_text().splitlines()]
    expected = {(query, ours(name)): value for name, query, value in lines if ours(name)}
    names = ",".join({name for _, name in expected})
    report = score(folder / qrels, folder / run, "--measures", names, "--threshold", threshold)
    values = {row["id"]: row["measures"] for row in report["queries"]} | {"all": report["overall"]}
    # trec_eval prints the unjudged share, which is 0 for a query with no results.
    if "trunc" in run:
        expected = {key: value for key, value in expected.items() if not key[1].startswith("Judged")}
    found = {(q, name): 1 - values[q][name] if "Judged" in name else values[q][name] for q, name in expected}
    assert len(expected) > 150
    assert {key: f"{value:.4f}" for key, value in found.items()} == expected


@pytest.mark.parametrize("seed", range(30))
def test_graded_runs_with_ties_and_missing_queries_score_as_in_pytrec_eval(tmp_path, score, seed):
    chance, threshold = random.Random(seed), 1 + seed % 2
    codes = [*map(str, range(25)), "a", "B", "ө", "3-38"]
    scores = [0, -0.0, -1, 1, 1.00000001, 2.5, 1e-50, 2**24, 2**24 + 1]

    def some(values, least):
        return {code: chance.choice(values) for code in chance.sample(codes, chance.randint(least, 20))}

    qrels = {f"q{n}": some([0, 0, 1, 2, 3], 1) for n in range(12)}
    run = {f"q{n}": some(scores, 0) for n in range(2, 14)}
    lines = [f"{query} Q0 {code} 1 {s} t\n" for query in run for code, s in run[query].items()]
    (tmp_path / "run").write_text("".join(chance.sample(lines, len(lines)) if seed % 3 else lines), "utf-8")
    judged = (f"{query} 0 {code} {grade}\n" for query in qrels for code, grade in qrels[query].items())
    (tmp_path / "qrels").write_text("".join(judged), "utf-8")

    names = [*WHOLE, "recall_10", "P_10", "ndcg_cut_10", "map_cut_10", "success_5"]
    oracle = pytrec_eval.RelevanceEvaluator(qrels, set(names), threshold).evaluate(
        {q: r for q, r in run.items() if r}
    )
    expected = {query: {ours(name): oracle.get(query, {}).get(name, 0) for name in names} for query in qrels}
    options = ["--measures", ",".join(map(ours, names)), "--threshold", threshold]
    report = score(tmp_path / "qrels", tmp_path / "run", *options)
    assert {row["id"]: row["measures"] for row in report["queries"]} == {
        query: pytest.approx(values) for query, values in expected.items()
    }
    assert report["overall"]["AP"] == pytest.approx(sum(values["AP"] for values in expected.values()) / 12)


def test_slot_ids_give_languages_and_other_ids_do_not(files, score, tmp_path):
    report = score(*files, "--measures", "mrr@10", "--intervals")
    assert (report["overall"], report["by_language"]) == (
        {"RR@10": 0.5},
        {"ky": {"RR@10": 0}, "ru": {"RR@10": 0.75}},
    )
    assert report["intervals"]["by_language"]["ky"] == {"RR@10": None}
    (tmp_path / "qrels").write_text("ru-01 0 a 1\n301 0 a 1\n")
    assert score(*files).keys() == {"overall", "threshold", "queries"}


def test_the_table_goes_to_stdout_and_what_was_left_out_to_stderr(files, capsys):
    cli.main(["taraza", "score", *files, "--measures", "R@1", "--by-query", "--intervals"])
    out, err = capsys.readouterr()
    assert "ru-02  0.5000" in out
    assert re.search(r"R@1 +0\.1667 \[0\.\d+, 0\.\d+\] +0\.0000 +0\.2500 \[", out)
    assert "R@1 cannot reach 1 where more documents are relevant: 'ru-02'." in out
    assert "have no results, and score 0: 'ky-01'" in err
    assert "have no judgments, and are left out: 'en-01'" in err


def test_zeros_that_come_from_other_ids_or_a_high_threshold_get_a_warning(files, capsys, tmp_path):
    (tmp_path / "run").write_text("ru-01 Q0 a.pdf 1 1 t\n")
    cli.main(["taraza", "score", *files, "--threshold", "2"])
    warnings = capsys.readouterr().err
    assert "None of its results is judged" in warnings
    assert "no grade reaches 2" in warnings


def test_swapped_arguments_are_named_in_both_files(files):
    with pytest.raises(
        SystemExit, match=r"(?s)run, line 1: .*looks like a run.*qrels, line 1: .*looks like qrels"
    ):
        cli.main(["taraza", "score", *files[::-1]])


@pytest.mark.parametrize(
    ("run", "options", "cause"),
    [
        ("1 Q0 a 1 1 t\n", [], "None of its query ids matches a judged query"),
        ("ru-01 Q0 a 1 2 t\nru-01 Q0 a 2 1 t\n", [], "line 2: Document 'a' is repeated"),
        ("", ["--measures", "F1,R@0"], "There is no measure 'R@0'"),
        ("", ["--threshold", "0"], "not a whole number of 1 or more"),
    ],
)
def test_bad_input_fails_with_its_cause_and_prints_no_figure(files, tmp_path, run, options, cause):
    (tmp_path / "run").write_text(run)
    result = subprocess.run([*TARAZA, "score", *files, *options], capture_output=True, text=True)
    assert result.returncode
    assert (result.stdout, cause in result.stderr, "Traceback" in result.stderr) == ("", True, False)


def test_scoring_loads_neither_django_nor_numpy(files):
    command = [sys.executable, "-X", "importtime", *TARAZA[1:], "score", *files]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "evaluation.figures.measures" in imports
    assert not re.search(r"\| +(django|numpy)", imports)
