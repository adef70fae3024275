"""The package as a user installs it. Building it fetches the build backend from the package index."""

import gettext
import html
import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests
from django.conf import settings

from tests.cli import running, site_url

pytestmark = pytest.mark.embedded_only


def run(*command, **options):
    result = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert not result.returncode, result.stdout + result.stderr
    return result.stdout


def fetch(url, language="en"):
    response = requests.get(url, headers={"Accept-Language": language}, timeout=60)
    assert response.status_code == 200
    return response


def texts(page):
    return {html.unescape(text).strip() for text in re.findall(r">([^<]+)<", page)} - {""}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What a commit of the working tree would hold, and so no compiled translation."""
    bare = tmp_path_factory.mktemp("repository") / "taraza.git"
    run("git", "init", "--bare", bare)
    git = ["git", f"--git-dir={bare}", f"--work-tree={settings.BASE_DIR}"]
    run(*git, "add", "--all", cwd=settings.BASE_DIR)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    run(*git, *author, "commit", "--no-verify", "--message=Snapshot")
    return bare


def wheel(repository, folder):
    run("git", "clone", repository, folder / "clone")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder / "dist", folder / "clone")
    return next((folder / "dist").glob("*.whl"))


def git_url(repository, folder):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_demo_serves_its_templates_styles_and_translations(repository, tmp_path, source):
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    python = home / "bin" / "python"
    options = {
        "cwd": tmp_path,
        "env": {
            name: value for name, value in os.environ.items() if not re.match("PYTHON|DJANGO|TARAZA", name)
        }
        | {"TARAZA_HOME": str(tmp_path / "home")},
    }
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        source(repository, tmp_path),
        **options,
    )
    # This lends the suite's dependencies. Python follows no .pth file there, so the checkout stays unseen.
    [packages] = home.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    found, *path = run(
        python, "-c", "import config, sys; print(config.__file__, *sys.path, sep='\\n')", **options
    ).splitlines()
    assert Path(found).is_relative_to(packages)
    assert str(settings.BASE_DIR) not in path

    with running([home / "bin" / "taraza", "demo", "--port", "0"], stdout=subprocess.PIPE, **options) as demo:
        login = f"{site_url(demo)}/accounts/login/"
        english = fetch(login).text
        assert 'type="password"' in english
        link = re.search(r'<link [^>]*href="([^"]+\.css)"', english)[1]
        assert fetch(urljoin(login, link)).headers["Content-Type"].startswith("text/css")
        for language in ("ru", "ky"):
            catalogue = gettext.translation("django", packages / "config" / "locale", [language])
            translated = set(map(catalogue.gettext, texts(english))) - texts(english)
            assert translated
            assert translated <= texts(fetch(login, language).text)
