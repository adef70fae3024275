from playwright.sync_api import expect

from annotation.models import Query
from tests.team import WORDINGS


def test_a_file_is_chosen_once_and_only_what_was_previewed_can_be_imported(sit, team, tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(f"Запрос;Язык;Коды\r\n{WORDINGS['ru']};RU;101, 102\r\n".encode("cp1251"))
    team.new_set()
    page = sit("admin").page
    page.goto("/sets/laws/import/")
    preview, confirm = (page.get_by_role("button", name=name) for name in ("Preview", "Import these queries"))
    page.get_by_label("Files").set_input_files(path)
    preview.click()
    expect(page.get_by_role("cell", name=WORDINGS["ru"])).to_be_visible()
    page.get_by_label("Lowest relevant rating").fill("2")
    expect(confirm).to_have_count(0)
    assert not Query.objects.exists()
    preview.click()
    confirm.click()
    expect(page.get_by_text("Drafts loaded: 1.")).to_be_visible()
    assert Query.objects.get().proposals == ["101", "102"]
