"""Using the admin's forms as a browser does."""

from html.parser import HTMLParser

from django.test import Client


class _Form(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.select = {}, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and "selected" in attrs:
            self.values[self.select] = [attrs["value"]]
        elif tag == "input" and "name" in attrs and attrs["type"] != "submit":
            box = attrs["type"] == "checkbox"
            if not box or "checked" in attrs:
                self.values.setdefault(attrs["name"], []).append(attrs.get("value", "on" if box else ""))


def form_values(response):
    """What the page would send if it were saved as it stands."""
    assert response.status_code == 200
    form = _Form()
    form.feed(response.text)
    return form.values | {"_save": "1"}


def browser(user):
    client = Client()
    client.force_login(user)
    return client


def save(client, url, **typed):
    """Open a form, type into it, and save. An empty list clears a box."""
    return client.post(url, form_values(client.get(url)) | typed)


def url(record, page="change"):
    return f"/admin/{record._meta.app_label}/{record._meta.model_name}/{record.pk}/{page}/"
