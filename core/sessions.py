"""Django's sessions in the database, with the lookup that every request repeats compiled once."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from core.prepared import prepared


class SessionStore(db.SessionStore):  # Its name is in the salt of every stored session.
    def _get_session_from_db(self) -> Session | None:
        for session in _stored(self.session_key):
            if session.expire_date > timezone.now():
                return session
        self._session_key = None  # So that a stranger's choice of key is never used.
        return None


@prepared
def _stored(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)
