"""Label Studio as the measures see it: installed apart, cut off from outside hosts, and given the job."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from benchmarks import servers
from benchmarks.client import HOST, Client
from benchmarks.job import JUDGES, VERDICTS, Given, Task
from tests.stack import free_ports

VERSION = "1.23.2"
PYTHON = "3.13"  # the newest for which the numpy that it pins is built
HOME = platformdirs.user_cache_path("taraza-bench") / f"label-studio-{VERSION}"
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
TIPS = "def heidi_tips(request):\n"  # This view fetches from GitHub, and no setting stops it.
NO_TIPS = f"{TIPS}    return HttpResponse(status=404)\n"
SCREEN = f"""<View>
  <Header value="$wording"/>
  <Text name="need" value="$need"/>
  <Header value="$title" size="5"/>
  <Text name="requisites" value="$requisites"/>
  <Choices name="verdict" toName="article" showInline="true">
    <Choice value="{VERDICTS[0]}" hotkey="1"/>
    <Choice value="{VERDICTS[1]}" hotkey="2"/>
  </Choices>
  <Text name="article" value="$text"/>
</View>"""


def install() -> None:
    if not (HOME / "bin" / "label-studio").exists():
        print(f"Installing Label Studio {VERSION} in {HOME}", file=sys.stderr)
        shutil.rmtree(HOME, ignore_errors=True)  # what an install that was cut short has left
        create = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel=conda-forge"]
        subprocess.run(
            [*create, f"--prefix={HOME}", f"python={PYTHON}", "pip"], check=True, stdout=sys.stderr
        )
        pip = [HOME / "bin" / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*map(str, pip), f"label-studio=={VERSION}"], check=True, stdout=sys.stderr)
    views = HOME / f"lib/python{PYTHON}/site-packages/label_studio/core/views.py"
    if NO_TIPS not in (source := views.read_text("utf-8")):
        before, after = source.split(TIPS)
        views.write_text(before + NO_TIPS + after, "utf-8")


class LabelStudio:
    name = "Label Studio"
    submit_key: str | None = "Control+Enter"
    shown = rf"""() => {{
        const task = document.querySelector('.lsf-main-view:has(input[name="{VERDICTS[0]}"])');
        return task?.textContent.match(/\[candidate (\d+)]/)?.[1];
    }}"""

    def __init__(self, folder: Path, database_url: str) -> None:
        self.database = servers.POSTGRESQL if database_url else servers.SQLITE
        self._folder, [self._port], self._password = folder, free_ports(1), secrets.token_hex()
        self._env = {"PATH": os.defpath, "HOME": str(folder), "LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
        self._env |= OFFLINE
        if database_url:
            url = urlsplit(database_url)
            parts = {"HOST": url.hostname, "PORT": url.port, "NAME": url.path[1:], "PASSWORD": url.password}
            self._env |= {f"POSTGRE_{name}": str(part) for name, part in parts.items()}
            self._env["DJANGO_DB"] = "postgresql"
        self._clients: dict[str, Client] = {}
        self._projects: dict[str, int] = {}
        self._owners: dict[str, dict[int, str]] = {}

    def serving(self) -> AbstractContextManager[int]:
        options = ["--no-browser", "--internal-host", HOST, "--port", str(self._port)]
        command = [str(HOME / "bin" / "label-studio"), "start", *options]
        return servers.serving(command, self._env, self._folder, self._port, "/health")

    def load(self, slug: str, tasks: Sequence[Task]) -> None:
        client = self.client(JUDGES[0])
        project = client.post_json("/api/projects/", {"title": slug, "label_config": SCREEN})["id"]
        fields = re.findall(r"\$(\w+)", SCREEN)
        rows = [
            {name: getattr(task, name) for name in fields}
            | {"requisites": f"{task.requisites} [candidate {task.id}]"}
            for task in tasks
        ]
        made = client.post_json(f"/api/projects/{project}/import?return_task_ids=true", rows)["task_ids"]
        self._projects[slug] = project
        self._owners[slug] = {pk: task.judge for pk, task in zip(made, tasks, strict=True)}

    def client(self, judge: str) -> Client:
        if judge not in self._clients:
            # Its server answers a reused connection about 40 ms late, which is no work of the product's.
            client = self._clients[judge] = Client(self._port, keep_alive=False)
            account = {"email": f"{judge}@example.test", "password": self._password}
            client.submit("/user/signup/", how_find_us="Other", **account)
        return self._clients[judge]

    def pages(self, slug: str, judge: str) -> list[tuple[str, int]]:
        return [(f"/projects/{self._projects[slug]}/data?labeling=1", len(self.share(slug, judge)))]

    def share(self, slug: str, judge: str) -> list[int]:
        return [pk for pk, owner in self._owners[slug].items() if owner == judge]

    def save(self, client: Client, candidate: int, verdict: str) -> None:
        choice = {"from_name": "verdict", "to_name": "article", "type": "choices"}
        result = [choice | {"value": {"choices": [verdict]}}]
        client.post_json(f"/api/tasks/{candidate}/annotations/", {"result": result})

    def fetch_next(self, client: Client, slug: str, planned: int) -> int:
        return json.loads(client.get(f"/api/projects/{self._projects[slug]}/next/"))["id"]

    def stored(self, slug: str) -> list[Given]:
        export = self.client(JUDGES[0]).get(
            f"/api/projects/{self._projects[slug]}/export?exportType=JSON_MIN"
        )
        rows = sorted(json.loads(export), key=lambda row: row["annotation_id"])
        return [(row["id"], row.get("verdict", "")) for row in rows]
