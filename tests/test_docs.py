"""The commands that the manual shows are run as they stand, on the demo; and its links lead somewhere."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import pytest
import requests
from django.conf import settings
from django.core.management import get_commands

from annotation.sample import ACTS
from config import cli, overview
from tests.cli import site_url

ROOT = settings.BASE_DIR
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
OURS = re.compile(r"taraza |python -m search\.|curl |(export )?(TOKEN|RELEASE|TARAZA_TOKEN)=")
# A synopsis, or what needs a remote server, the models or a port of its own. Their options are checked.
NOT_RUN = re.compile(r"\[--|import_cbd|import_opensearch|--system hybrid|taraza serve")


def shown(page):
    blocks = re.findall(r"^    (\S.*)$", page.read_text().replace("\\\n", " "), re.MULTILINE)
    return [line for line in blocks if OURS.match(line)]


def test_the_overview_lists_every_command_of_ours():
    ours = {
        name for name, app in get_commands().items() if app in ("core", "search", "annotation", "evaluation")
    }
    listed = {name for commands in overview.COMMANDS.values() for name in commands}
    assert listed == ours | set(cli.STANDALONE) | {"migrate"}
    assert all(f"`taraza {name}" in (ROOT / "docs/api.md").read_text() for name in listed)


def test_every_link_in_the_manual_leads_to_a_page_and_a_heading():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                names = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
                assert anchor in names, (page.name, path, anchor)


def test_every_test_that_a_promise_names_exists():
    rows = re.findall(r"^\| \*\*.*\| (`.*`) \|$", (ROOT / "docs/promises.md").read_text(), re.MULTILINE)
    named = {name for row in rows for name in re.findall("`(.*?)`", row)}
    assert len(named) > 10
    assert [name for name in named if not (ROOT / "tests" / name).exists()] == []


@pytest.mark.embedded_only
def test_the_commands_that_the_manual_shows_work(installation):
    site = site_url(installation.start("demo", "--port", "0"))
    readers_files(installation, site)
    tools = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = installation.env | {"PATH": tools, "GITHUB_STEP_SUMMARY": "summary.md", "no_proxy": "127.0.0.1"}
    done = set()
    for page in PAGES:
        lines = [line for line in shown(page) if not NOT_RUN.search(line)]
        script = re.sub(r"http://127.0.0.1:8000|https://taraza.example.org", site, "\n".join(lines))
        script = script.replace("taraza restore", "TARAZA_HOME=restored taraza restore")
        result = subprocess.run(
            ["bash", "-exc", script], cwd=installation.folder, env=env, capture_output=True, text=True
        )
        assert result.returncode == 0, f"{page.name}:\n{result.stderr[-2000:]}"
        done.update(re.findall(r"taraza (\w+)", script))
    assert done >= {"import_corpus", "search", "import_queries", "score", "compare", "gate", "restore"}

    options = {}
    for line in filter(NOT_RUN.search, (line for page in PAGES for line in shown(page))):
        options.setdefault(line.split()[1], set()).update(re.findall("--[a-z-]+", line))
    for name, used in options.items():
        assert used <= set(re.findall("--[a-z-]+", installation.run(name, "--help").stdout)), name


def readers_files(installation, site):
    """The files that the examples take for granted, made from the demo."""
    folder, token = installation.folder, installation.run("create_token", "engineer").stdout.strip()
    copies = {
        "relevance-set.json": ["relevance-set-v1.json"],
        "qrels.txt": ["qrels.txt"],
        "baseline.json": ["demo-v1-baseline.json"],
        "baseline.trec": ["baseline.trec", "run.trec", "tuned.trec", "other.trec"],
        "export/labels.xlsx": ["queries.xlsx"],
        "export/trec-topics.txt": ["topics.txt"],
        "export/beir-queries.jsonl": ["queries.jsonl"],
    }
    for source, names in copies.items():
        url = f"{site}/api/v1/sets/demo/releases/1/{source}"
        reply = requests.get(url, headers={"Authorization": f"Bearer {token}"}, timeout=60)
        reply.raise_for_status()
        for name in names:
            (folder / name).write_bytes(reply.content)
    with ACTS.open("rb") as plain, gzip.open(folder / "acts.jsonl.gz", "wb") as packed:
        shutil.copyfileobj(plain, packed)
    word = docx.Document()
    word.add_paragraph("Статья 1. Уголовная ответственность наступает только за преступление.")
    word.save(folder / "112309-ru.docx")
    (folder / "112309-ky.html").write_text(
        "<p>1-берене. Жазык жоопкерчилиги кылмыш үчүн гана келип чыгат.</p>"
    )
