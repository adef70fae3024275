"""What real processes log when things go wrong."""

import logging
import socket
import sys
from urllib.parse import urlsplit

import pytest
from django.db import connection

from core import jobs, logs
from core.models import Job
from tests.cli import eventually
from tests.faults.rig import Visitor


def test_a_request_can_be_followed_into_its_job_and_no_typed_text_is_logged(rig, team, pooled):
    rig.configure(TARAZA_LOG_REQUESTS=True)
    worker, owner = rig.worker(), Visitor(rig.web(), team.owner)
    fields = {"revision": pooled.revision, "purpose": "short", "text": "sesame"}
    reply = owner.post(f"/queries/{pooled.pk}/search/?q=sesame", data=fields)

    [queued], [answered] = (eventually(lambda w=w: owner.web.said(w)) for w in ("Queued", "Answered"))
    assert queued["request_id"] == answered["request_id"] == reply.headers["X-Request-ID"]
    route = "/queries/<int:pk>/<slug:name>/"
    assert (answered["route"], answered["status"], answered["user_id"]) == (route, 302, team.owner.pk)
    [finished] = eventually(lambda: worker.said("Finished"))
    assert finished["job_id"] == queued["queued_job_id"] == Job.objects.latest("pk").pk

    jobs.enqueue("probe", None, crashes_with=list(b"sesame"))
    [failed] = eventually(lambda: worker.said("failed"))
    assert (failed["error"], failed["traceback"][-2].endswith("in probe")) == ("ValueError", True)
    assert "sesame" not in "".join(worker.log + owner.web.log)


@pytest.mark.embedded_only
def test_a_one_time_link_is_not_logged_whatever_becomes_of_its_request(rig, people):
    visitor = Visitor(rig.web(TARAZA_LOG_REQUESTS=True), people.admin)
    assert visitor.get("/setup/sesame/").status_code == 403
    with socket.create_connection(("127.0.0.1", urlsplit(visitor.web.url).port)) as client:
        client.sendall(b"GET /join/sesame/\r\n\r\n")
        assert b" 400 " in client.recv(100)
    with connection.cursor() as cursor:  # The store's reset brings it back.
        cursor.execute("DROP TABLE core_invitation")
    assert visitor.get("/join/sesame/").status_code == 500  # and not 503: waiting will not mend it

    [crash] = eventually(lambda: visitor.web.said("A request failed"))
    assert (crash["route"], crash["error"]) == ("/join/<str:secret>/", "OperationalError")
    assert visitor.web.said("Invalid request")
    assert "sesame" not in "".join(visitor.web.log)


def test_a_terminal_gets_plain_lines_that_are_as_discreet(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    record = logging.makeLogRecord({"name": "core", "levelname": "ERROR", "msg": "Not done: %s"})
    record.args = (KeyError("sesame"),)
    with logs.about(job_id=7):
        line = logs.Formatter().format(record)
    assert line.endswith(f" ERROR core: Not done: KeyError pid={record.process} job_id=7")
