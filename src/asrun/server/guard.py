"""Access control: callers need the API key or, if none is set, must be local. Cross-site requests are refused."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from asrun.core.network import is_loopback
from asrun.server.errors import ApiError
from asrun.server.session import is_key, is_signed_in

_PUBLIC_PATHS = ("/", "/health", "/session")
_PUBLIC_FOLDER = "/static/"
_HEADERS = {"x-content-type-options": "nosniff", "cross-origin-resource-policy": "same-origin"}
"""The second keeps a page on another port from embedding a recording, though the browser would send it the cookie."""


class Guard:
    def __init__(self, app: ASGIApp, api_key: str | None) -> None:
        self._app, self._api_key = app, api_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("cache-control", "no-store")
            await send(message)

        error = self._check(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (error.response if error else self._app)(scope, receive, send_with_headers)

    def _check(self, path: str, headers: Headers) -> ApiError | None:
        # Stops DNS rebinding, where a site points its own name at 127.0.0.1. With a key, the key stops it.
        if self._api_key is None and not is_loopback(_host_name(headers.get("host", ""))):
            remedy = "call it as localhost or 127.0.0.1, or start it with an API key"
            return ApiError(f"this server answers only to its own machine; {remedy}", status=403, code="wrong_host")
        if path != "/" and _is_from_another_site(headers):
            remedy = "use its own page, or call it from a program"
            return ApiError(f"other web sites may not call this server; {remedy}", status=403, code="wrong_origin")
        if self._api_key is not None and path not in _PUBLIC_PATHS and not path.startswith(_PUBLIC_FOLDER):
            scheme, _, key = headers.get("authorization", "").partition(" ")
            if not (
                (scheme.lower() == "bearer" and is_key(key, self._api_key)) or is_signed_in(headers, self._api_key)
            ):
                remedy = "send it as Authorization: Bearer KEY"
                return ApiError(f"the API key is missing or wrong; {remedy}", status=401, code="invalid_api_key")
        return None


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers set both headers themselves, but send Sec-Fetch-Site only to HTTPS and to loopback."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
