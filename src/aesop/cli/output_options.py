"""The options of every command that writes a shot."""

import argparse
import sys
from pathlib import Path

from aesop.errors import AesopError
from aesop.io.exports.options import SPACES, Options
from aesop.io.exports.presets import PRESETS
from aesop.saving.formats import FORMATS, format_for, save
from aesop.shot import Shot


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument(
        "-o",
        "--output",
        dest="outputs",
        action="append",
        required=True,
        type=Path,
        metavar="FILE",
        help=f"a file to write; repeat for more. Its ending picks the format: {' '.join(FORMATS)}",
    )
    group.add_argument(
        "--space",
        choices=SPACES,
        default=Options.space,
        help="shot: metres and Y-up (default); source: the motion file's own units, axes and time",
    )
    group.add_argument(
        "--sensor",
        type=float,
        default=Options.sensor,
        metavar="MM",
        help="the sensor that focal lengths refer to, across the frame's longer side (default: %(default)g)",
    )
    group.add_argument(
        "--frames",
        type=int,
        metavar="N",
        help="for .txt and the view, pose, depth and mask videos: N frames from first to last (default: every frame)",
    )
    group.add_argument(
        "--preset", choices=PRESETS, help="for the same files: a video model's own frames, rate, size and pose colours"
    )
    group.add_argument(
        "--height", type=int, default=Options.height, metavar="PIXELS", help="of videos (default: %(default)s)"
    )
    group.add_argument("--camera-only", action="store_true", help="leave the mannequin out of GLB, USD and FBX")


def check_outputs(args: argparse.Namespace, paths: list[Path] | None = None) -> None:
    """Refuse what `save_outputs` could not do, before any slow work."""
    options, paths = _options(args), paths or args.outputs
    formats = [format_for(path) for path in paths]
    for name in ("motion", "plan"):
        if (read := getattr(args, name, None)) and Path(read).resolve() in [path.resolve() for path in paths]:
            raise AesopError(f"{read}: this output would replace the {name} that is being read")
    if (options.frames or options.preset) and not any(found.takes_frames for found in formats):
        endings = ", ".join(ending for ending, found in FORMATS.items() if found.takes_frames)
        option = "--preset" if options.preset else "--frames"
        raise AesopError(f"{option} applies only to {endings}; --fps sets the rate of the other formats")


def save_outputs(shot: Shot, args: argparse.Namespace, paths: list[Path]) -> None:
    for path in dict.fromkeys(paths):
        save(shot, path, _options(args))
        print(f"wrote {path}")
    for note in PRESETS[args.preset].additions(shot, args.frames) if args.preset else ():
        print(f"note: {note}", file=sys.stderr)


def _options(args: argparse.Namespace) -> Options:
    return Options(args.space, args.sensor, args.frames, args.height, args.camera_only, args.preset)
