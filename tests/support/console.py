"""An experimenter who uses the console without a browser."""

import html
import re

import requests

from app.store import logins


class Experimenter:
    def __init__(self, server):
        self.server = server
        self.cookies = requests.cookies.RequestsCookieJar()

    def log_in(self):
        return self.get(f"/login/{self.server.database.write(logins.issue)}")

    def get(self, path, **query):
        return self._show(requests.get(self.server.url + path, query, cookies=self.cookies))

    def post(self, path, **fields):
        """With the CSRF token of the login page, unless it is given."""
        if "csrf_token" not in fields:
            found = re.search(r'name="csrf_token" value="([^"]+)"', self.get("/login").html)
            fields["csrf_token"] = found[1]
        return self._show(requests.post(self.server.url + path, fields, cookies=self.cookies))

    def rows(self, table_id):
        return table_rows(re.search(rf'<table id="{table_id}".*?</table>', self.html, re.S)[0])

    def _show(self, response):
        for part in (*response.history, response):
            self.cookies.update(part.cookies)
        self.response, self.status, self.html = response, response.status_code, response.text
        self.text = _words(response.text)
        return self


def table_rows(markup):
    """The words in each cell, without the headings."""
    cells = [
        re.findall(r"<td.*?</td>", row, re.S) for row in re.findall("<tr.*?</tr>", markup, re.S)
    ]
    return [list(map(_words, row)) for row in cells if row]


def _words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())
