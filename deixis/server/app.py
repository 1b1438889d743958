"""The robot's server of Kinghorn et al., section 4.2.3: upload a photo, and get the answer."""

import asyncio
import json
import socket
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Form, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from PIL import Image
from starlette.exceptions import HTTPException

from deixis.errors import InputError, MissingModelError
from deixis.photo.answers import Description, Location, Reference
from deixis.photo.describer import Describer
from deixis.photo.locator import Locator
from deixis.server.guard import Guard
from deixis.weights import read_weights

Boxes = Annotated[str | None, Form(description='Your own boxes, as JSON: [{"box", "label"}]')]


def create_app(locator: Locator, describer: Describer, token: str | None = None) -> FastAPI:
    # FastAPI's documentation pages load scripts from elsewhere. /openapi.json is still served.
    app = FastAPI(title="deixis", docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    worker = ThreadPoolExecutor(1)  # one thread, so that torch keeps one pool and one cache

    async def answer(method: Callable[..., Any], *arguments: Any) -> Any:
        return await asyncio.get_running_loop().run_in_executor(worker, method, *arguments)

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(files(__package__).joinpath("page.html").read_text("utf-8"))

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "needs_token": bool(token)}

    @app.post("/locate")
    async def locate(
        image: UploadFile, expression: Annotated[str, Form()], boxes: Boxes = None
    ) -> Location:
        """Find the region that an expression means."""
        return await answer(locator.locate, image.file, expression, _parsed(boxes))

    @app.post("/describe")
    async def describe(image: UploadFile) -> Description:
        """Describe a photo."""
        return await answer(describer.describe, image.file)

    @app.post("/refer")
    async def refer(
        image: UploadFile, box: Annotated[str, Form()], boxes: Boxes = None
    ) -> Reference:
        """Say words that single out the box x1,y1,x2,y2."""
        return await answer(locator.refer, image.file, box, _parsed(boxes))

    for kind in (InputError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _as_error)
    return app


def run_server(host: str, port: int, token: str | None, models: Sequence[Path]) -> None:
    describers = [path for path in models if read_weights(path).kind == "ConsensusCaptioner"]
    locators = [path for path in models if path not in describers]
    if describers[1:] or locators[1:]:
        raise InputError("--model takes at most one locator and one describer.")
    describer = Describer(*describers)
    describer.describe(Image.new("RGB", (64, 64)))  # loads the networks, or says why it cannot
    app = create_app(Locator(*locators), describer, token)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as listener:
        shown = f"[{host}]" if ":" in host else host
        print(f"Serving on http://{shown}:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _parsed(boxes: str | None) -> Any:
    try:
        return json.loads(boxes) if boxes else None
    except (ValueError, RecursionError) as error:
        raise InputError(f"boxes is not JSON: {error}") from error


async def _as_error(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        faults = [f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()]
        return JSONResponse({"error": "; ".join(faults)}, 422)
    return JSONResponse({"error": str(error)}, 503 if isinstance(error, MissingModelError) else 400)
