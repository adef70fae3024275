import pytest

from core.errors import Conflict, Forbidden, Refused
from evaluation import baselines, comparing, runs, tuning
from evaluation.figures import fitting
from search import systems
from tests.pages.browsing import Browser

ASKED = {
    "сколько суток можно отдыхать от работы": "101",
    "разрешение возить пассажиров": "103",
    "орошение полей по расписанию": "a.pdf",
    "выдача грузов из хранилища": "102",
    "срок каникул работника": "101",
}


def test_only_a_hybrid_run_of_enough_queries_is_tuned(team, shallow):
    with pytest.raises(Refused, match="Only a run of a hybrid system"):
        tuning.start(team.engineer, baselines.of(shallow), "RR@10")
    with pytest.raises(Forbidden):
        tuning.start(team.owner, baselines.of(shallow), "RR@10")


@pytest.mark.embedded_only
def test_the_saved_version_fuses_as_the_tuning_replayed_it(team, inline, monkeypatch, request):
    laws = team.new_set(quotas={"ru": len(ASKED)})
    for slot, (wording, code) in zip(laws.slots.all(), ASKED.items(), strict=True):
        team.approve(slot, wording, [code])
    release = team.freeze(laws)
    request.getfixturevalue("neural")
    deaf = systems.save(team.engineer, "deaf", "hybrid", {"dense_ru": 0, "short_list": 0})
    run = runs.of_job(runs.start(team.engineer, release, deaf))
    assert set(run.report()["recall_curves"]["stages"]) == {"lexical", "dense", "fused", "final"}
    assert "at least 10 queries" in tuning.obstacle(run)
    monkeypatch.setattr(fitting, "FEWEST", len(ASKED))

    engineer = Browser(team.engineer)
    page = engineer.open(f"{run.get_absolute_url()}tuning/").press("Tune")
    found = run.tunings.get()
    gain = found.outcome["overall"]["gain"]
    assert gain > 0.3
    assert f"+{gain:.3f}" in page.text
    assert tuning.start(team.engineer, run, "RR@10") == found
    with pytest.raises(Conflict, match="Choose a new name"):
        tuning.save(team.engineer, found, "lexical")
    assert "Saved as deaf v2" in page.press("Save as a new version").text
    saved = systems.named("deaf")
    assert saved.config == deaf.config | found.outcome["settings"]

    tuned = runs.of_job(runs.start(team.engineer, release, saved))
    assert tuned.means["overall"]["RR@10"] - run.means["overall"]["RR@10"] >= gain - 1e-9
    assert comparing.compare([run, tuned])["tuned_on_these_queries"] == [str(tuned)]
    assert "these figures flatter it" in engineer.open(tuned).text
