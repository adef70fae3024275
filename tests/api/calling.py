"""A client that writes JSON, and reading its errors."""

from tests.evaluation.releases import client_of

SET = "/api/v1/sets/laws/"


class Api:
    def __init__(self, person, can_write=True):
        self.client = client_of(person, can_write)
        self.get = self.client.get

    def post(self, url, **body):
        return self.client.post(url, body, "application/json")

    def patch(self, url, **body):
        return self.client.patch(url, body, "application/json")


def error(response):
    """The status and code of a reply, which must have the one shape of an error."""
    assert response.json().keys() == {"code", "detail"}, response.json()
    assert isinstance(response.json()["detail"], str)
    return response.status_code, response.json()["code"]
