"""The routes behind the page. A request carries all of a tab's settings, so tabs share nothing but the model."""

import asyncio
import logging
import re
import secrets
from collections import OrderedDict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from aesop.errors import AesopError
from aesop.io.readers import sources
from aesop.model import Model
from aesop.player.packet import figure_fields, pack, shot_fields
from aesop.player.page import page
from aesop.saving.formats import FORMATS
from aesop.spec.limits import LONGEST_ACTION
from aesop.viewer.direction import PLAN_NAME, Direction
from aesop.viewer.downloads import exported, plan_file
from aesop.viewer.guard import own_page_only
from aesop.viewer.opened import ASPECTS, Opened

MAX_UPLOAD_BYTES = 400 * 2**20
KEPT_UPLOADS = 8  # a tab whose upload has been dropped sends it again
_ENDINGS = (*sources.FORMATS, ".json")
_READING_OPTIONS = {"clip": str, "start": float, "end": float, "up": str, "unit": str, "source_fps": float}
_PAGE_HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'", "Cache-Control": "no-store"}


def application(model: Model, model_folder: Path | None, first: Opened | None, host: str) -> web.Application:
    """`first` is the file that a new tab starts on."""
    routes = _Routes(model, model_folder, first)
    app = web.Application(middlewares=[own_page_only(host), _errors_as_text])
    app.router.add_get("/", routes.index)
    app.router.add_post("/open", routes.open)
    app.router.add_post("/shot", routes.shot)
    app.router.add_post("/export", routes.export)
    app.router.add_post("/plan", routes.plan)
    return app


class _Routes:
    def __init__(self, model: Model, model_folder: Path | None, first: Opened | None) -> None:
        self._model, self._model_folder = model, model_folder
        self._first, self._first_key = first, secrets.token_hex()
        self._uploads: OrderedDict[str, Opened] = OrderedDict()

    async def index(self, request: web.Request) -> web.Response:
        setup = {
            "file": self._first and self._first.summary() | {"key": self._first_key},
            "aspects": ASPECTS,
            "endings": _ENDINGS,
            "formats": {ending: found.label for ending, found in FORMATS.items()},
            "longest_action": LONGEST_ACTION,
            "max_upload_bytes": MAX_UPLOAD_BYTES,
            "plan_name": PLAN_NAME,
        }
        text = page("director", setup, reach="'self'", controls=Path(__file__).parent / "web")
        return web.Response(text=text, content_type="text/html", headers=_PAGE_HEADERS)

    async def open(self, request: web.Request) -> web.Response:
        """The body is the file; the query has its name, and options for reading it."""
        name = request.query.get("name", "")
        if request.content_length is None:
            raise web.HTTPLengthRequired(text="an upload must state its length")
        if request.content_length > MAX_UPLOAD_BYTES:
            limit = f"{name}: an upload may be {MAX_UPLOAD_BYTES >> 20} MB at most"
            raise web.HTTPRequestEntityTooLarge(MAX_UPLOAD_BYTES, request.content_length, text=limit)
        try:
            options = {key: kind(request.query[key]) for key, kind in _READING_OPTIONS.items() if key in request.query}
        except ValueError:
            raise AesopError("the start, the end and the rate must be numbers") from None
        with TemporaryDirectory(prefix="aesop-") as folder:
            # Nothing of the user's name but its ending reaches the disk.
            copy = Path(folder, "upload" + "".join(re.findall(r"\.[A-Za-z]{1,8}\Z", name)))
            with copy.open("wb") as file:
                async for chunk in request.content.iter_any():
                    if file.tell() + len(chunk) > request.content_length:
                        raise AesopError("an upload must not be compressed on its way")
                    file.write(chunk)
            opened = await asyncio.to_thread(Opened.read_copy, copy, name, options)
        self._uploads[key := secrets.token_hex()] = opened
        if len(self._uploads) > KEPT_UPLOADS:
            self._uploads.popitem(last=False)
        return web.json_response(opened.summary() | {"key": key})

    async def shot(self, request: web.Request) -> web.Response:
        """The query names the actor whose figure the page has already."""
        direction = await self._direction(request)

        def packet() -> bytes:
            shot = direction.shoot(self._model)
            fields = shot_fields(shot)
            figure = None if fields["actor"] == request.query.get("has") else figure_fields(shot)
            return pack({"shot": fields, "figure": figure, "command": direction.command(self._model_folder)})

        return web.Response(body=await asyncio.to_thread(packet))

    async def export(self, request: web.Request) -> web.Response:
        shot = await asyncio.to_thread((await self._direction(request)).shoot, self._model)
        choices = {name: name in request.query for name in ("source_space", "camera_only")}
        return web.Response(body=await exported(shot, request.query.get("ending", ""), **choices))

    async def plan(self, request: web.Request) -> web.Response:
        return web.Response(body=plan_file((await self._direction(request)).beats))

    async def _direction(self, request: web.Request) -> Direction:
        try:
            form: Any = await request.json()
            key = form.get("file")
        except (ValueError, AttributeError, RecursionError):
            raise AesopError("the request is not a JSON object") from None
        return Direction.parse(form, None if key is None else self._opened(str(key)))

    def _opened(self, key: str) -> Opened:
        if self._first and key == self._first_key:
            return self._first
        if key not in self._uploads:
            raise web.HTTPGone(text="the server no longer has this file; reload the page")
        self._uploads.move_to_end(key)
        return self._uploads[key]


@web.middleware
async def _errors_as_text(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (web.HTTPException, ConnectionError):
        raise
    except AesopError as error:
        return web.Response(status=400, body=str(error).encode(errors="replace"), content_type="text/plain")
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", request.path)
        return web.Response(status=500, text=f"aesop failed with {error!r}; the terminal has the details")
