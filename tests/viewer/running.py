"""A viewer of the tests' own, and ways to talk to it."""

import json
import re
import signal
import struct
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from http.client import HTTPConnection
from urllib.parse import urlencode

import numpy as np

from aesop.viewer.work import Work

MARKUP = """</script><img src=x onerror=alert(1)> "$HOME" `id` it's $nonce 走"""


def rows(*beats):
    """Beats as the page holds them, from those fields that are not plain."""
    return [Work().beats[0] | beat for beat in beats]


def work(**fields):
    return Work(**{"action": "a person walks", "seconds": "1", "beats": rows({"prompt": "push in"})} | fields)


@dataclass
class Viewer:
    process: subprocess.Popen
    address: str

    @property
    def port(self):
        return self.address.rpartition(":")[2]

    def send(self, path, body=b"", headers=None, method="POST", **query):
        """The status and the body of the answer."""
        with closing(HTTPConnection(self.address.removeprefix("http://"), timeout=120)) as connection:
            connection.request(method, f"{path}?{urlencode(query, doseq=True)}", body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()

    def ask(self, path, fields=None, **query):
        return self.send(path, json.dumps(asdict(work(**fields or {}))), **query)

    def upload(self, files):
        """The entry of the first of these names, each with its bytes."""
        head = b'--edge\r\nContent-Disposition: form-data; name="file"\r\n\r\n'
        form = b"".join(head + content + b"\r\n" for content in files.values()) + b"--edge--\r\n"
        status, body = self.send("/upload", form, {"Content-Type": "multipart/form-data; boundary=edge"}, name=[*files])
        assert status == 200, body
        return json.loads(body)

    def open(self, files, role="add"):
        """The changes to the work, or the error."""
        asked = {"work": asdict(work()), "files": [self.upload(files)], "role": role, "options": None}
        return json.loads(self.send("/open", json.dumps(asked))[1])


@contextmanager
def viewing(store, *arguments, port=0):
    words = [sys.executable, "-m", "aesop", "view", *map(str, (*arguments, "--store", store, "--port", port))]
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
