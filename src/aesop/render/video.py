"""Canvases to an H.264 file that any player opens."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import Colorspace, VideoReformatter

from aesop.arrays import Array
from aesop.errors import AesopError
from aesop.render.canvas import channels

MAX_WIDTH = 8192  # pixels; the most that H.264 players are expected to take
_BT709 = 1  # the code for HD video's primaries, transfer curve and matrix alike
_MAX_RATE_DENOMINATOR = 1001  # keeps 29.97 and 23.976 exact


def write_video(path: Path, canvases: Iterable[Array], size: tuple[int, int], fps: float, quality: int = 21) -> None:
    """`quality` is x264's rate factor: lower is better."""
    if size[0] > MAX_WIDTH:
        raise AesopError(f"the video would be {size[0]} pixels wide, and the limit is {MAX_WIDTH}; lower its height")
    rate = Fraction(fps).limit_denominator(_MAX_RATE_DENOMINATOR) or Fraction(1, _MAX_RATE_DENOMINATOR)
    reformatter = VideoReformatter()
    # An absolute path cannot be mistaken for one of FFmpeg's protocols, as "tcp:take.mp4" would be.
    with av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", rate=rate, options={"crf": str(quality), "preset": "superfast"})
        stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
        codec = stream.codec_context
        codec.thread_type = "FRAME"  # encodes on other cores while the next frame is drawn
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        for canvas in canvases:
            frame = av.VideoFrame.from_numpy_buffer(channels(canvas), format="rgba")
            container.mux(
                stream.encode(reformatter.reformat(frame, format="yuv420p", dst_colorspace=Colorspace.ITU709))
            )
        container.mux(stream.encode())
