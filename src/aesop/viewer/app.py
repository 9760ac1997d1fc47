"""The routes behind the page. A request carries a tab's whole work, so tabs share nothing but the model and files."""

import asyncio
import logging
import secrets
from collections import OrderedDict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from aiohttp import BodyPartReader, web
from aiohttp.typedefs import Handler

from aesop.errors import AesopError
from aesop.io.readers import sources
from aesop.io.sets import SET_ENDINGS
from aesop.model import Model
from aesop.player.packet import digest, packet
from aesop.player.page import page
from aesop.saving.formats import FORMATS
from aesop.shot import Shot
from aesop.viewer.command import Command
from aesop.viewer.direction import Direction
from aesop.viewer.downloads import exported, plan_file
from aesop.viewer.fields import OPTION_FIELDS, FieldError, number, without_flags
from aesop.viewer.guard import own_page_only
from aesop.viewer.inputs import Inputs
from aesop.viewer.retaking import retake
from aesop.viewer.start import Start
from aesop.viewer.store import JOURNAL, MAX_JOURNAL_BYTES, file_name, fingerprint
from aesop.viewer.understanding import Understanding
from aesop.viewer.work import ASPECTS, Work

MAX_UPLOAD_BYTES = 400 * 2**20
_FORM_BYTES = 2**16  # that an upload's envelope may add
_REMEMBERED_SHOTS = 8
_COOKIE = "aesop-browser"  # unlike a page's storage, a cookie outlasts a change of port
_COOKIE_SECONDS = 400 * 86_400
_PAGE_HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'", "Cache-Control": "no-store"}


def application(model: Model, model_folder: Path | None, inputs: Inputs, start: Start, host: str) -> web.Application:
    routes = _Routes(model, model_folder, inputs, start)
    app = web.Application(middlewares=[own_page_only(host), routes.errors], client_max_size=MAX_JOURNAL_BYTES)
    app.router.add_get("/", routes.index)
    for name in ("journal", "upload", "open", "shot", "cover", "retake", "export", "plan"):
        app.router.add_post(f"/{name}", getattr(routes, name))
    return app


class _Routes:
    def __init__(self, model: Model, model_folder: Path | None, inputs: Inputs, start: Start) -> None:
        self._model, self._model_folder, self._inputs, self._start = model, model_folder, inputs, start
        self._store, self._understanding = inputs.store, Understanding(model)
        self._shown: OrderedDict[str, Shot] = OrderedDict()  # so that a download is the very shot on the screen

    async def index(self, request: web.Request) -> web.Response:
        browser, key = request.cookies.get(_COOKIE) or secrets.token_hex(), self._start.key
        fresh: dict[str, Any] = {
            "work": asdict(self._start.work),
            "filmed": None,
            "past": [],
            "future": [],
            "recent": [],
        }
        setup = {
            "journal": {
                "key": key,
                "fresh": JOURNAL.marked(fresh),
                "stored": self._store.journal(browser, key),
            },
            "aspects": ASPECTS,
            "endings": {"actor": [*sources.FORMATS, ".json"], "set": SET_ENDINGS},
            "formats": {ending: found.label for ending, found in FORMATS.items()},
            "options": [asdict(field) for field in OPTION_FIELDS],
            "max_upload_bytes": MAX_UPLOAD_BYTES,
        }
        text = page("director", setup, reach="'self'", controls=Path(__file__).parent / "web")
        response = web.Response(text=text, content_type="text/html", headers=_PAGE_HEADERS)
        response.set_cookie(_COOKIE, browser, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    async def journal(self, request: web.Request) -> web.Response:
        journal = await _json(request)
        if browser := request.cookies.get(_COOKIE):
            self._store.keep_journal(browser, request.query.get("key", ""), journal)
        return web.Response()

    async def upload(self, request: web.Request) -> web.Response:
        """The body has a part for each name in the query: a file, and then any that it refers to."""
        names, room = request.query.getall("name", [""]), request.content_length
        if room is None or request.content_type != "multipart/form-data":
            raise AesopError("an upload must be a form that states its length")
        if room > MAX_UPLOAD_BYTES + _FORM_BYTES:
            limit = f"{names[0]}: an upload may be {MAX_UPLOAD_BYTES >> 20} MB at most"
            raise web.HTTPRequestEntityTooLarge(MAX_UPLOAD_BYTES, room, text=limit)
        parts = await request.multipart()
        with self._store.receiving() as folder:
            for name in names:
                if not isinstance(part := await parts.next(), BodyPartReader):
                    raise AesopError(f"{name}: the upload lacks this file")
                with (folder / file_name(name)).open("wb") as file:
                    while chunk := await part.read_chunk(_FORM_BYTES):
                        if (room := room - file.write(chunk)) < 0:
                            raise AesopError("an upload must not be compressed on its way")
            return web.json_response(await asyncio.to_thread(self._store.keep, folder, names[0]))

    async def open(self, request: web.Request) -> web.Response:
        asked = await _json(request)
        arguments = Work.parse(asked["work"]), asked["files"], asked["role"], asked["options"]
        return web.json_response(await asyncio.to_thread(self._inputs.opened, *arguments))

    async def shot(self, request: web.Request) -> web.Response:
        """The query names the parts of a packet that the page has already."""
        direction = await self._direction(request)
        shot, body = await asyncio.to_thread(self._film, direction, request.query.getall("has", []))
        self._shown[key := fingerprint(asdict(direction.work))] = shot
        self._shown.move_to_end(key)
        if len(self._shown) > _REMEMBERED_SHOTS:
            self._shown.popitem(last=False)
        return web.Response(body=body)

    async def cover(self, request: web.Request) -> web.Response:
        work = Work.parse(await _json(request) | {"beats": Work().beats})  # what is wrong in the old beats is no matter
        direction = await asyncio.to_thread(Direction.parse, work, self._inputs)
        return web.json_response(await asyncio.to_thread(direction.cover, self._model))

    async def retake(self, request: web.Request) -> web.Response:
        work, beat = Work.parse(await _json(request)), number(request.query.get("beat", ""), "", "The beat", "seed")
        found = await asyncio.to_thread(retake, work, beat, await self._shown_shot(work), self._shoot)
        return web.json_response(asdict(found))

    async def export(self, request: web.Request) -> web.Response:
        shot = await self._shown_shot(Work.parse(await _json(request)))
        choices = {name: name in request.query for name in ("source_space", "camera_only")}
        return web.Response(body=await exported(shot, request.query.get("ending", ""), **choices))

    async def plan(self, request: web.Request) -> web.Response:
        return web.Response(body=plan_file((await self._direction(request)).beats))

    @web.middleware
    async def errors(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except (web.HTTPException, ConnectionError):
            raise
        except (AesopError, OSError) as error:
            found = FieldError.of(error)
            message = self._store.as_user_knows(str(found))
            return web.json_response({"message": message} | vars(found), status=400)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", request.path)
            return web.Response(status=500, text=f"aesop failed with {error!r}; the terminal has the details")

    async def _direction(self, request: web.Request) -> Direction:
        return await asyncio.to_thread(Direction.parse, Work.parse(await _json(request)), self._inputs)

    async def _shown_shot(self, work: Work) -> Shot:
        return self._shown.get(fingerprint(asdict(work))) or await asyncio.to_thread(self._shoot, work)

    def _shoot(self, work: Work) -> Shot:
        return Direction.parse(work, self._inputs).shoot(self._model)

    def _film(self, direction: Direction, known: list[str]) -> tuple[Shot, bytes]:
        readings = self._understanding.of(direction)
        shot, cast = direction.shoot(self._model), direction.cast
        camera = digest(shot.camera.position, shot.camera.matrix, shot.camera.fov_y)
        command = Command.of(direction, camera, self._store, self._model_folder)
        notes = [*direction.notes, *(cast.notes if cast else ()), *shot.notes]
        return shot, packet(
            shot,
            known,
            command=command.line,
            plan=command.plan,
            digest=command.tag,
            readings=readings,
            notes=[self._store.as_user_knows(without_flags(note)) for note in notes],
            **self._inputs.fields(direction.work, cast),
        )


async def _json(request: web.Request) -> dict[str, Any]:
    try:
        return dict(await request.json())
    except (ValueError, TypeError, RecursionError):
        raise AesopError("the request is not a JSON object") from None
