"""Keeps participants' links and recruiters' IDs out of the logs, whoever wrote the message."""

import logging
import re

_PRIVATE = re.compile(
    r"""
      (?<=/p/)[\w-]+ | (?<=/login/)[\w-]+  # the secret in a link
    | (?<=\?)\S*=\S*                       # a query, where recruiters put their IDs
    | (?<=DETAIL:).*                       # PostgreSQL quotes the row that it refused
    | \b[0-9a-f]{24}\b                     # Prolific's IDs, which its errors may quote
    """,
    re.VERBOSE,
)


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _PRIVATE.sub("[hidden]", super().format(record))


def start_logging() -> None:
    logging.basicConfig()
    for name in (None, "gunicorn.error"):
        for handler in logging.getLogger(name).handlers:
            handler.setFormatter(Discreet("%(asctime)s %(levelname)s %(message)s"))
