"""E-mail, through a real SMTP server."""

import os
import runpy
import socket
from email import message_from_bytes, policy
from unittest.mock import patch

import pytest
from aiosmtpd.controller import Controller
from django.core.mail import mailers
from django.utils import translation

import config.settings
from annotation import assignment, disputes, judging, notices, review
from core import jobs
from core.models import Job, User
from tests.team import WORDINGS, fresh


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def recipients(self):
        """Who was written to since the last look."""
        names = sorted(message["To"].split("@")[0] for message in self)
        self.clear()
        return names


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def mail_to(settings, url):
    """As if the variable had been set at the start."""
    with patch.dict(os.environ, EMAIL_URL=url):
        settings.EMAIL_URL, settings.MAILERS = url, runpy.run_path(config.settings.__file__)["MAILERS"]


@pytest.fixture
def inbox(team, settings):
    for person in User.objects.all():
        User.objects.filter(pk=person.pk).update(email=f"{person.username}@example.test")
    for person in vars(team).values():
        person.refresh_from_db()
    server = Controller(Inbox(), hostname="127.0.0.1", port=free_port())
    mail_to(settings, f"smtp://127.0.0.1:{server.port}")
    settings.TARAZA_URL = "https://taraza.example.test"
    server.start()
    with jobs.inline():  # The worker does not have these settings.
        yield server.handler
    server.stop()


def test_each_hand_over_writes_to_the_person_whose_turn_it_is(team, inbox):
    query = team.submit(team.lock(team.new_set().slots.first()))
    assert inbox.recipients() == ["reviewer", "superuser", "third"]
    review.send_back(team.reviewer, query, query.revision, "Проверьте ещё раз.")
    assert inbox.recipients() == ["owner"]
    judging.submit(team.owner, query, fresh(query).revision)
    assert inbox.recipients() == ["reviewer"]
    team.judge(team.reviewer, query, "101", "not_relevant")
    team.judge(team.reviewer, query, "102", "relevant")
    assert inbox.recipients() == ["owner"]
    disputes.comment(team.owner, query.candidates.get(code="101"), "Ответ в первой статье.")
    assert inbox.recipients() == ["reviewer"]


def test_a_bulk_assignment_is_one_message_with_links_and_no_wording(team, inbox):
    laws = team.new_set(quotas={"ru": 3})
    slots = list(laws.slots.all())
    team.draft(slots[0], by=team.third)
    assignment.assign_many(team.admin, slots, {"owner": team.owner})
    [message] = inbox
    with translation.override("ru"):
        in_russian = str(notices.ASSIGNED)
    assert in_russian != notices.ASSIGNED
    body = message.get_content()
    assert message["Subject"].strip() == f"Taraza: {in_russian}"
    assert all(f"{slot} https://taraza.example.test/slots/{slot.pk}/" in body for slot in slots)
    assert WORDINGS["ru"] not in body


def test_a_mail_server_that_is_down_fails_a_job_and_not_the_step(team, inbox, settings):
    mail_to(settings, f"smtp://127.0.0.1:{free_port()}")
    slot = team.new_set().slots.first()
    assignment.assign(team.admin, slot, team.owner, None)
    slot.refresh_from_db()
    assert slot.owner == team.owner
    assert "The mail server did not take" in Job.objects.get(kind="mail", state="failed").error


@pytest.mark.parametrize(("scheme", "tls", "ssl"), [("smtp+tls", True, False), ("smtp+ssl", False, True)])
def test_the_address_of_the_mail_server_gives_its_login_and_encryption(settings, scheme, tls, ssl):
    mail_to(settings, f"{scheme}://taraza:p%40ss@mail.example.test:2525")
    mailer = mailers.default
    assert (mailer.host, mailer.port) == ("mail.example.test", 2525)
    assert (mailer.username, mailer.password, mailer.use_tls, mailer.use_ssl) == ("taraza", "p@ss", tls, ssl)


def test_without_a_mail_server_nothing_is_queued(team):
    User.objects.update(email="someone@example.test")
    team.submit(team.lock(team.new_set().slots.first()))
    assert not Job.objects.filter(kind="mail").exists()
