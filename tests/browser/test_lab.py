"""From a baseline to a changed weight, a comparison, a miss, holes, the next release and rescoring."""

import json
from pathlib import Path

import ir_measures
from playwright.sync_api import expect

from annotation import judging
from search import retrieval, systems
from search.models import Fragment
from tests.store import settle
from tests.team import fresh

MEASURES = [ir_measures.R @ 10, ir_measures.RR @ 10, ir_measures.Judged @ 10]
THEFT, LABOUR = "112309", "230021083"
ASKED = {
    "ru": ("сколько дней отпуска положено работнику в год", LABOUR),
    "ky": ("уурулук кылган адамга кандай жаза берилет", THEFT),
}


def freeze_shallow_pools(team):
    """The Russian query also cites an act that the search does not bring into its top 10."""
    laws = team.new_set(pool_depth=2)
    ru, ky = laws.slots.all()
    wording = ASKED["ru"][0]
    low = retrieval.search(systems.current(), wording, language="ru", k=100)[-1].code
    query = team.complete(team.lock(ru, wording), [LABOUR, low])
    cited = (
        Fragment.objects.filter(edition__document__code=low, edition__is_latest=True)
        .exclude(heading="")
        .first()
    )
    team.judge(team.owner, query, low, "relevant", evidence_id=cited.pk)
    judging.submit(team.owner, query, fresh(query).revision)
    team.sign(team.agree(query))
    team.approve(ky, ASKED["ky"][0], [THEFT])
    team.freeze(laws)
    return low, cited


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name, exact=True).first.click()
    return Path(started.value.path()).read_text()


def figures_that_ir_measures_confirms(page):
    """On a run's page. Returns its Judged@10."""
    shown = [
        cell.split()[0] for cell in page.locator(".figures tbody tr").first.locator("td").all_inner_texts()
    ]
    run = list(ir_measures.read_trec_run(download(page, "run.trec")))
    address = page.url
    page.locator(".crumbs a").first.click()
    qrels = list(ir_measures.read_trec_qrels(download(page, "qrels.txt")))
    page.goto(address)
    theirs = ir_measures.calc_aggregate(MEASURES, qrels, run)
    assert shown == [f"{theirs[measure]:.3f}" for measure in MEASURES]
    return float(shown[2])


def test_an_engineer_changes_a_weight_and_gets_an_honest_answer(real_acts, sit):
    low, cited = freeze_shallow_pools(real_acts)
    engineer, owner, reviewer, admin = map(sit, ["engineer", "owner", "reviewer", "admin"])
    page = engineer.page

    page.goto("/systems/lexical/")
    page.get_by_label("Weight of the article's heading").fill("0")
    page.get_by_role("button", name="Save").click()
    page.goto("/sets/laws/releases/1/")
    page.get_by_role("button", name="Start").click()
    engineer.sees("Systems tried on this release: 2.")  # It appears by itself once the worker is done.
    page.get_by_role("link", name="lexical v2").click()
    first = page.url
    judged = figures_that_ir_measures_confirms(page)
    assert judged < 1
    old = download(page, "run.json")

    page.get_by_role("link", name="Compare with the baseline").click()
    expect(page.locator(".figures tbody tr").first).to_contain_text("Recall@10")
    expect(page.locator(".chip.good, .chip.bad").filter(has_text="Better")).to_have_count(0)
    engineer.sees("send its holes for judging")
    assert "<svg" in download(page, "Download the report")

    page.goto(first)
    engineer.sees(f"{low}: Ranked below 10")
    page.get_by_role("link", name=ASKED["ru"][0]).click()
    cited_side, found_side = page.locator(".miss .positions > div").all()
    expect(cited_side).to_contain_text(cited.heading[:40])
    expect(found_side).to_contain_text("The fragment that was found")

    page.goto(first)
    page.get_by_role("button", name="Send for judging").click()
    holes = sum(len(query["unjudged"]) for query in json.loads(old)["queries"])
    engineer.sees(f"Documents sent for judging: {holes}, in queries: 2.")
    seen = []
    for _ in ASKED:
        owner.page.goto("/next/")
        owner.enter("a.large")
        assert "lexical" not in owner.page.content()
        seen += owner.judge_all(lambda code: "2")
        owner.saved().enter().enter("button:text('Submit for review')")
        reviewer.page.goto("/next/")
        for confirmation in ("wording", "language", "completeness"):
            reviewer.tick(f"[name=confirmed][value={confirmation}]")
        reviewer.enter("button:text-is('Sign off')").sees("The query is approved.")
    assert len(seen) == holes

    admin.page.goto("/sets/laws/releases/")
    admin.page.get_by_role("button", name="Freeze").click()
    admin.sees("Changes since v1")
    settle()
    page.goto(first)
    assert download(page, "run.json") == old
    page.get_by_role("link", name="The same rankings on v2").click()
    assert figures_that_ir_measures_confirms(page) == 1
