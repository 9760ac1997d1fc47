"""`-o shot.html`: one page that plays a shot, offline."""

import gzip
from base64 import b64encode
from pathlib import Path

from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.player.packet import packet
from aesop.player.page import page


def write(shot: Footage, path: Path, options: Options) -> None:
    zipped = gzip.compress(packet(shot), compresslevel=4, mtime=0)
    path.write_text(page("standalone", {"packet": b64encode(zipped).decode()}, reach="data:"), encoding="utf-8")
