from django.contrib.sessions.backends import db

from core.sessions import SessionStore


def test_a_session_that_django_stored_is_read_and_an_expired_or_unknown_one_is_not(store):
    stored = db.SessionStore()
    stored["who"] = "owner"
    stored.create()
    assert SessionStore(stored.session_key)["who"] == "owner"
    stored.set_expiry(-1)
    stored.save()
    for key in (stored.session_key, "made-up-by-a-stranger"):
        session = SessionStore(key)
        assert (session.get("who"), session.session_key) == (None, None)
