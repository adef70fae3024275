"""E-mail, where it is configured. A job sends it, so that a slow mail server holds up nobody."""

from django.conf import settings
from django.core.mail import send_mail

from core import jobs
from core.errors import Refused
from core.models import Job, User


def send_later(recipient: User, subject: str, body: str) -> None:
    if settings.EMAIL_URL and recipient.email and recipient.is_active:
        jobs.enqueue(Job.Kind.MAIL, None, user_id=recipient.pk, subject=" ".join(subject.split()), body=body)


@jobs.handler(Job.Kind.MAIL)
def send(progress: jobs.Progress, user_id: int, subject: str, body: str) -> None:
    try:
        send_mail(subject, body, None, [User.objects.get(pk=user_id).email])
    except OSError as error:  # smtplib's errors are among these
        raise Refused(f"The mail server did not take the message: {error}") from error
