"""Learns a request's real address, scheme and host from the proxy in front, and nobody else."""

import ipaddress
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication

from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface
from werkzeug.middleware.proxy_fix import ProxyFix

from app import settings


class BehindProxy:
    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self._fixed = ProxyFix(app, x_for=1, x_proto=1, x_host=1)
        self._proxies = settings.proxies()

    def __call__(self, environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        peer = ipaddress.ip_address(environ["REMOTE_ADDR"])
        if any(peer in network for network in self._proxies):
            return self._fixed(environ, start_response)
        # Engine.IO's check of a socket's origin would believe these from anyone.
        for name in ("HTTP_X_FORWARDED_PROTO", "HTTP_X_FORWARDED_HOST"):
            environ.pop(name, None)
        return self._app(environ, start_response)


class SecureOverTls(SecureCookieSessionInterface):
    """A cookie that was set over TLS is never sent without it."""

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure
