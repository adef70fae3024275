"""A local stand-in for the ministry's API, with its rate limit and its known quirks."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

QUOTA = (200, b"API calls quota exceeded! Try later.")
SILENCE = object()
RUSSIAN = "Работник имеет право на ежегодный оплачиваемый отпуск и на отдых в выходные дни."
KYRGYZ = "Кызматкер жыл сайын акы төлөнүүчү өргүүгө жана дем алыш күндөрү эс алууга укуктуу."


def page(*paragraphs):
    body = "".join(f"<p class=MsoNormal><span>{paragraph}</span>" for paragraph in paragraphs)
    return f"<html><head><meta charset=windows-1251></head><body><div class=WordSection1>{body}</div>"


class Ministry:
    def __init__(self, calls=20, window=0.05):
        self.limit, self.window = calls, window
        self.rows, self.cards, self.editions = [], {}, {}
        self.calls = []  # (name, the code, edition or page asked for)
        self.filters = []
        self.faults = {}  # for a call as in `calls`, the replies that come before the right one
        self.over_limit = 0
        self.closed = threading.Event()
        self._arrivals = []

    def add(self, number, /, *, row=None, **card):
        """An act listed as `3-N`, whose own code is 100 + N."""
        alias = f"3-{number}"
        listed = {"documentCode": alias, "nameRu": "", "nameKg": "", "status": "Действует", "vid": "Закон"}
        self.rows.append(listed | {"organ": "Парламент", "dateAdopted": "0001-01-01T00:00:00Z"} | (row or {}))
        self.cards[alias] = self.cards[str(100 + number)] = {
            "documentCode": 100 + number,
            "nameRus": f"О труде {number}\r\n",
            "nameKyr": f"Эмгек жөнүндө {number}",
            "number": str(number),
            "dateAdopted": "2004-08-04T00:00:00",
            "refTypeId": {"code": "0020", "nameRus": "Закон"},
            "status": {"code": "10", "nameRus": "Действует"},
            "editions": [],
        } | card
        return self.amend(number, "04.08.2004")

    def amend(self, number, written_date, ru=RUSSIAN, ky=KYRGYZ):
        edition_id = str(9000 - len(self.editions))  # Newer editions have smaller ids too.
        self.cards[f"3-{number}"]["editions"].append({"id": int(edition_id), "nameRus": written_date})
        self.row(number)["lastEdition"] = int(edition_id)
        for language, heading, text in (("ru", "Статья 1<sup>1</sup>.", ru), ("kg", "1-берене.", ky)):
            content = page(heading, text) if text else None
            reply = {"id": 1, "nameRus": "01.01.1999", "contentRu": content, "contentKg": None}
            self.editions[edition_id, language] = reply
        return edition_id

    def repeal(self, number):
        self.row(number)["status"] = "Утратил силу"
        self.cards[f"3-{number}"]["status"] = {"code": "20", "nameRus": "Утратил силу"}

    def row(self, number):
        return next(row for row in self.rows if row["documentCode"] == f"3-{number}")

    def asked(self, name):
        return [what for called, what in self.calls if called == name]

    def answer(self, name, query, body):
        now = time.monotonic()
        self._arrivals = [arrival for arrival in self._arrivals if now - arrival < self.window] + [now]
        if len(self._arrivals) > self.limit:
            self.over_limit += 1
            return QUOTA
        what = query.get("DocumentCode") or query.get("editionId") or query["pageNumber"]
        self.calls.append((name, what))
        if self.faults.get((name, what)):
            return self.faults[name, what].pop(0)
        if name == "GetDocuments":
            filters = json.loads(body)
            self.filters.append(filters)
            size = min(int(query["pageSize"]), 5)
            rows = [row for row in self.rows if self._passes(row, filters)]
            reply = {"totalResultsCount": len(rows), "data": rows[(int(what) - 1) * size :][:size]}
        else:
            reply = (
                self.cards.get(what) if name == "GetDocument" else self.editions.get((what, query["lang"]))
            )
        return (200, json.dumps(reply, ensure_ascii=False).encode()) if reply else (404, b"")

    def _passes(self, row, filters):
        card = self.cards[row["documentCode"]] if filters else {}
        kept = {"refTypeId": "refTypeId", "refStatusId": "status", "authoritiesId": "authoritiesId"}
        return all(card.get(kept[key], {}).get("code") == wanted for key, wanted in filters.items())


@contextmanager
def serving(ministry):
    """Yields the base address."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            name = address.path.removeprefix("/api/v1/")
            answer = ministry.answer(name, dict(parse_qsl(address.query)), body)
            if answer is SILENCE:
                ministry.closed.wait()
                return
            self.send_response(answer[0])
            self.send_header("Content-Length", str(len(answer[1])))
            self.end_headers()
            self.wfile.write(answer[1])

        def do_POST(self):
            self.do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/api/v1"
        finally:
            ministry.closed.set()
            server.shutdown()
