"""What the server refuses before it reads an upload."""

import ipaddress
from secrets import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 50 * 2**20
MAX_QUEUE = 32  # requests that are being received or are waiting for their answer
TOO_LARGE = f"The limit of an upload is {MAX_UPLOAD_BYTES >> 20} MB."


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """With a token, every POST must bear it. With none, only this machine's own pages may ask."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token, self.queued = app, token, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self.app(scope, receive, send)
        if refusal := self._refusal(Headers(scope=scope)):
            status, message = refusal
            headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}.get(status)
            return await JSONResponse({"error": message}, status, headers)(scope, receive, send)
        received = 0

        async def counted() -> Message:  # a chunked upload declares no length
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_UPLOAD_BYTES:
                raise HTTPException(413, TOO_LARGE)
            return message

        self.queued += 1
        try:
            await self.app(scope, counted, send)
        finally:
            self.queued -= 1

    def _refusal(self, headers: Headers) -> tuple[int, str] | None:
        if self.token:
            borne = headers.get("authorization", "").encode("latin-1")
            if not compare_digest(borne, f"Bearer {self.token}".encode()):
                return 401, "Send the server's token, as `Authorization: Bearer TOKEN`."
        elif not all(map(_is_local, [f"//{headers.get('host', '')}", *headers.getlist("origin")])):
            return 403, "With no token, the server answers only under a loopback address."
        if int(headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
            return 413, TOO_LARGE
        if self.queued >= MAX_QUEUE:
            return 503, f"{MAX_QUEUE} requests are waiting already. Try again shortly."
        return None


def _is_local(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname or "")
    except ValueError:
        return False
