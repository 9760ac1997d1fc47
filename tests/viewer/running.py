"""A viewer of the tests' own, and ways to talk to it."""

import json
import re
import signal
import struct
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlencode

import numpy as np

MARKUP = """</script><img src=x onerror=alert(1)> "$HOME" `id` it's $nonce 走"""
FORM = {
    "action": "a person walks",
    "seconds": 1,
    "actor_seed": "0",
    "beats": [{"prompt": "push in"}],
    "pins": [],
    "seed": "0",
}


@dataclass
class Viewer:
    process: subprocess.Popen
    address: str

    def send(self, path, body=b"", headers=None, method="POST", **query):
        """The status and the body of the answer."""
        with closing(HTTPConnection(self.address.removeprefix("http://"), timeout=120)) as connection:
            connection.request(method, f"{path}?{urlencode(query)}", body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()

    def ask(self, path, form=None, **query):
        return self.send(path, json.dumps(FORM | (form or {})), **query)

    def upload(self, path, name=None, **options):
        status, body = self.send("/open", path.read_bytes(), name=name or path.name, **options)
        assert status == 200, body
        return json.loads(body)


@contextmanager
def viewing(*arguments):
    words = [sys.executable, "-m", "aesop", "view", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, process.stderr.read()
            yield Viewer(process, address[0])
        finally:
            process.send_signal(signal.SIGINT)


def unpack(packet):
    start = 4 + struct.unpack_from("<I", packet)[0]

    def revive(found):
        if "dtype" not in found:
            return found
        return np.frombuffer(packet, found["dtype"], found["size"], start + found["offset"])

    return json.loads(packet[4:start], object_hook=revive)
