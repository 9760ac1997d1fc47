"""Listening for the browser until Ctrl-C."""

import os
import socket
from contextlib import suppress
from pathlib import Path

from aiohttp import web

import aesop
from aesop.errors import AesopError
from aesop.viewer.app import application
from aesop.viewer.inputs import Inputs
from aesop.viewer.start import Start

_SHUTDOWN_SECONDS = 0.1  # for which Ctrl-C lets a request go on


def serve(inputs: Inputs, start: Start, model_folder: Path | None, host: str, port: int) -> None:
    with _listen(host, port) as listener:
        model = aesop.load(model_folder)
        # This loads every network and library before a change asks for them. What fails here is shown on the page.
        with suppress(AesopError):
            model.generate("a person walks", "push in", seconds=2, pins=[aesop.Pin(n, (0, 1, 3)) for n in (0, 9)])
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        web.run_app(
            application(model, model_folder, inputs, start, host),
            sock=listener,
            handler_cancellation=True,
            shutdown_timeout=_SHUTDOWN_SECONDS,
            print=lambda _: print(f"open {address} in a browser; Ctrl-C stops", flush=True),
        )


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise AesopError(f"the port must be from 0 to {2**16 - 1}, not {port}")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise AesopError(f"--host {host!r} is not an address or a known name") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise AesopError(f"cannot listen on {host}, port {port}: {cause}; choose another with --port") from None
