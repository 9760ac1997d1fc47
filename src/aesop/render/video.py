"""Canvases to an H.264 file that any player opens."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.progress import with_progress
from aesop.render.compiled import compiled

MAX_WIDTH = 8192  # pixels; the most that H.264 players are expected to take
_BT709 = 1  # the code for HD video's primaries, transfer curve and matrix alike
_MAX_RATE_DENOMINATOR = 1001  # keeps 29.97 and 23.976 exact
_PAINTERS = min(os.cpu_count() or 1, 4)  # more threads would only queue for the GIL
_KEPT_BYTES = 30 * 2**20
# x264's fastest preset, with those tools put back that buy the most quality for their time.
_ENCODER = {"preset": "ultrafast", "x264-params": "deblock=1:8x8dct=1"}


def write_video(
    path: Path, picture: Callable[[int], Array], frames: range, size: tuple[int, int], fps: float, quantiser: int = 19
) -> None:
    """`picture` is called from several threads, and `size` has even sides. A lower `quantiser` looks better."""
    if size[0] > MAX_WIDTH:
        raise AesopError(f"the video would be {size[0]} pixels wide, and the limit is {MAX_WIDTH}; lower its height")
    rate = Fraction(fps).limit_denominator(_MAX_RATE_DENOMINATOR) or Fraction(1, _MAX_RATE_DENOMINATOR)
    # An absolute path cannot be mistaken for one of FFmpeg's protocols, as "tcp:take.mp4" would be.
    with av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", rate=rate, options={**_ENCODER, "qp": str(quantiser)})
        stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
        codec = stream.codec_context
        codec.thread_type = "FRAME"  # encodes on other cores while the next frame is drawn
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        for planes in _painted(picture, frames):
            container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")))
        container.mux(stream.encode())


def _painted(picture: Callable[[int], Array], frames: range) -> Iterator[Array]:
    """The frames in order as YUV, drawn only a few ahead so that memory stays flat."""
    # Once glibc has freed a block this large, it keeps each frame's memory for the next, and spares the page faults.
    np.empty(_KEPT_BYTES, np.uint8)
    waiting: deque[Future[Array]] = deque()
    with ThreadPoolExecutor(_PAINTERS) as painters:
        for frame in with_progress("video", frames, optional=True):
            waiting.append(painters.submit(lambda frame: to_yuv(picture(frame)), frame))
            if len(waiting) > _PAINTERS:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def to_yuv(canvas: Array) -> Array:
    """The (3H / 2, W) bytes of BT.709's limited-range Y plane, then U and V at half the size.

    FFmpeg's own conversion takes three times as long.
    """
    planes = np.empty((len(canvas) * 3 // 2, canvas.shape[1]), np.uint8)
    _convert(canvas, planes[: len(canvas)], *planes[len(canvas) :].reshape(2, len(canvas) // 2, -1))
    return planes


@compiled
def _convert(canvas: Array, luma: Array, blue_difference: Array, red_difference: Array) -> None:
    """The weights are 65536ths for luma, and a quarter of that for the sum of four pixels."""
    for row in range(len(blue_difference)):
        for y in range(2 * row, 2 * row + 2):
            for x in range(canvas.shape[1]):
                red, green, blue = canvas[y, x] & 255, canvas[y, x] >> 8 & 255, canvas[y, x] >> 16 & 255
                luma[y, x] = 11966 * red + 40254 * green + 4064 * blue + (33 << 15) >> 16
        for x in range(blue_difference.shape[1]):
            a, b = canvas[2 * row, 2 * x], canvas[2 * row, 2 * x + 1]
            c, d = canvas[2 * row + 1, 2 * x], canvas[2 * row + 1, 2 * x + 1]
            outer = (a & 0xFF00FF) + (b & 0xFF00FF) + (c & 0xFF00FF) + (d & 0xFF00FF)
            red, blue = outer & 1023, outer >> 16
            green = (a & 0xFF00) + (b & 0xFF00) + (c & 0xFF00) + (d & 0xFF00) >> 8
            blue_difference[row, x] = 7196 * blue - 1649 * red - 5547 * green + (257 << 15) >> 16
            red_difference[row, x] = 7196 * red - 6536 * green - 660 * blue + (257 << 15) >> 16
