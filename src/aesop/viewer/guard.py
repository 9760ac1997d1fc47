"""Keeps other web pages from driving the server through the user's browser."""

from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware


def own_page_only(host: str) -> Middleware:
    """`host` is what the server listens on."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        # Anyone can point a name of theirs at this machine, and their page would then count as ours.
        if not (_is_address(name := _host_name(request.host)) or name in ("localhost", host.lower())):
            raise web.HTTPForbidden(text="open this page by its numeric address, or by the name given to --host")
        if request.headers.get("Origin", own := f"http://{request.host}") != own:
            raise web.HTTPForbidden(text="only the viewer's own page may use this server")
        return await handler(request)

    return guard


def _host_name(header: str) -> str:
    name, _, port = header.rpartition(":")
    return (name if port.isdecimal() else header).strip("[]").lower()


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
