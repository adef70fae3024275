"""Using pages as a browser does: a form is found by its button, and sends the fields that it rendered."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext


@dataclass
class Form:
    browser: Browser
    method: str
    action: str
    values: dict = field(default_factory=dict)  # every field's name, with what it would send
    boxes: dict = field(default_factory=dict)  # what each checkbox and radio button offers
    buttons: list = field(default_factory=list)

    def __getitem__(self, name):
        [value] = self.values[name]
        return value

    def send(self, **typed):
        assert typed.keys() <= self.values.keys(), f"The form has only {list(self.values)}."
        return self.browser.request(self.method, self.action, self.values | typed)


class Page(HTMLParser):
    def __init__(self, browser, response):
        super().__init__()
        self.browser, self.response = browser, response
        self.status, self.html = response.status_code, response.text
        self.url = response.wsgi_request.get_full_path()
        self.forms, self.tags, self.texts = [], [], []
        self._form = self._open = None
        self.feed(self.html)
        self.text = " ".join(" ".join(self.texts).split())

    def json(self):
        return self.response.json()

    def attribute(self, name):
        return [attrs[name] for _tag, attrs in self.tags if name in attrs]

    def offers(self, label):
        return bool(self._pressed(label))

    def form(self, label, **holding):
        """The first form with this button and these values, as it stands once the button is pressed."""
        found = [form for form in self._pressed(label) if all(form[k] == v for k, v in holding.items())]
        assert found, f"No button “{label}” on: {self.text}"
        return found[0]

    def press(self, label, **typed):
        return self.form(label).send(**typed)

    def _pressed(self, label):
        return [
            Form(form.browser, form.method, form.action, form.values | button["sends"], form.boxes)
            for form in self.forms
            for button in form.buttons
            if button["label"].strip(" →") == label
        ]

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.append((tag, attrs))
        if tag == "form":
            action = urljoin(self.url, attrs.get("action") or "")
            self._form = Form(self.browser, attrs.get("method", "get"), action)
            self.forms.append(self._form)
        elif self._form:
            self._control(tag, attrs)

    def _control(self, tag, attrs):
        form, name = self._form, attrs.get("name")
        if tag == "button":
            form.buttons.append({"label": "", "sends": {name: [attrs.get("value", "")]} if name else {}})
            self._open = (tag, name)
        elif tag in ("select", "textarea"):
            form.values[name], self._open = [""] if tag == "textarea" else [], (tag, name)
        elif tag == "option" and ("selected" in attrs or not form.values[self._open[1]]):
            form.values[self._open[1]] = [attrs["value"]]
        elif tag == "input" and name and "disabled" not in attrs:
            sent = form.values.setdefault(name, [])
            if attrs["type"] not in ("checkbox", "radio"):
                sent.append(attrs.get("value", ""))
            else:
                form.boxes.setdefault(name, []).append(attrs.get("value", "on"))
                sent += form.boxes[name][-1:] if "checked" in attrs else []

    def handle_data(self, data):
        self.texts.append(data)
        match self._open:
            case ("button", _):
                self._form.buttons[-1]["label"] += data
            case ("textarea", name):
                self._form.values[name] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        if self._open and tag == self._open[0]:
            self._open = None


class Browser:
    """Follows redirects, and is held to CSRF checks."""

    def __init__(self, user=None):
        self.user, self.client = user, Client(enforce_csrf_checks=True)
        self.client.cookies["csrftoken"] = "t" * 32
        if user:
            self.client.force_login(user)

    def request(self, method, url, data=None, **options):
        return Page(self, getattr(self.client, method)(url, data, follow=True, **options))

    def open(self, place):
        return self.request("get", place if isinstance(place, str) else place.get_absolute_url())

    def post(self, url, **data):
        """What a script sends, or a form that the page did not offer."""
        headers = {"X-CSRFToken": self.client.cookies["csrftoken"].value}
        return self.request("post", url, data, headers=headers)

    def step(self, query, name, **data):
        query.refresh_from_db()
        return self.post(f"/queries/{query.pk}/{name}/", **{"revision": query.revision, **data})

    def pool(self, query):
        return self.open(f"/queries/{query.pk}/pool/").json()

    def judge(self, query, code, verdict, pool=None, **more):
        """As the workbench's script does, from the pool that it was given."""
        pool = pool or self.pool(query)
        [item] = [item for item in pool["items"] if item["code"] == code]
        known = {"user": self.user.pk, "revision": pool["revision"], "seen": item["mine"]["revision"]}
        return self.post(f"/candidates/{item['id']}/verdict/", verdict=verdict, **known | more)

    def sql_queries(self, url):
        with CaptureQueriesContext(connection) as queries:
            assert self.open(url).status == 200
        return len(queries)
