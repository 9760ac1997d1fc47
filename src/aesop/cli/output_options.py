"""The options of every command that writes a shot."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

import aesop
from aesop.cli.messages import say_notes
from aesop.errors import AesopError
from aesop.io.exports.options import SPACES, USUAL_HANDLES, Options
from aesop.io.exports.presets import PRESETS
from aesop.saving.formats import FORMATS, ending_of, format_for, preview_link, save
from aesop.shot import Shot
from aesop.storage.atomic import writable_target

_MODEL_FILES = ("config.json", "run.json", "*.safetensors", "*.onnx")
_GLTF_ENDINGS = (".gltf", ".glb", ".vrma")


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
    group.add_argument(
        "--camera-only", action="store_true", help="leave the actors and the set out of GLB, USD and FBX"
    )
    group.add_argument("--shot-cameras", action="store_true", help="give GLB, USD and FBX a camera for each shot")
    group.add_argument(
        "--handles", type=int, metavar="N", help=f"frames that shot cameras run on at each end ({USUAL_HANDLES})"
    )


def check_outputs(args: argparse.Namespace, outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Refuse, before any slow work, outputs that cannot be written or would replace an input or each other.

    `outputs` is every file that the command will write and `inputs` every file that it reads. The files of a
    `--model`, and a glTF's buffers, are added here.
    """
    if "outputs" in args:
        _check_formats(args)
    may_replace = any(path.exists() for path in outputs)
    files = [*inputs, *_model_files(args), *chain.from_iterable(map(_buffers_of, inputs))] if may_replace else inputs
    read = {_identity(path): path for path in files}
    written: dict[object, Path] = {}
    for path in outputs:
        identity = _identity(writable_target(path))
        if identity in read:
            what = "a file that" if read[identity] == path else f"{read[identity]}, which"
            raise AesopError(f"{path}: this output would replace {what} the command reads")
        if identity in written:
            raise AesopError(f"{written[identity]} and {path}: two outputs would go to one file")
        written[identity] = path


def _check_formats(args: argparse.Namespace) -> None:
    options, formats = _options(args), [format_for(path) for path in args.outputs]
    if (options.frames or options.preset) and not any(found.takes_frames for found in formats):
        endings = ", ".join(ending for ending, found in FORMATS.items() if found.takes_frames)
        option = "--preset" if options.preset else "--frames"
        raise AesopError(f"{option} applies only to {endings}; --fps sets the rate of the other formats")
    if options.handle_frames is not None and not any(found.is_scene for found in formats):
        raise AesopError("--shot-cameras and --handles apply only to GLB, USD and FBX")


def _model_files(args: argparse.Namespace) -> list[Path]:
    folder = getattr(args, "model", None) or Path(aesop.__file__).with_name("weights")
    return [path for pattern in _MODEL_FILES for path in folder.glob(pattern)]


def _buffers_of(path: Path) -> list[Path]:
    if path.suffix.lower() not in _GLTF_ENDINGS:
        return []
    from aesop.io.readers.formats.gltf_data import GltfData

    try:
        uris = [buffer.get("uri", "data:") for buffer in GltfData(path).document["buffers"]]
        names = [Path(unquote(uri).replace("\\", "/")) for uri in uris if not uri.startswith("data:")]
        return [file for name in names if not name.anchor and (file := path.parent / name).is_file()]
    except Exception:  # reading it will fail too, and say why, before anything is written
        return []


def _identity(path: Path) -> object:
    """Equal for two names of one file, be they links or differ in a case that the disk ignores."""
    if not path.exists():
        return os.path.normcase(os.path.realpath(path))
    status = path.stat()
    return status.st_dev, status.st_ino


def save_outputs(shot: Shot, args: argparse.Namespace, paths: list[Path]) -> None:
    options, notes = _options(args), []
    if args.preset:
        options.for_video_model(shot)  # refuses a shot that is too long before anything is written
        notes += PRESETS[args.preset].additions(shot, args.frames)
    for path in paths:
        link = None
        if ending_of(path) == ".otio":
            link = preview_link(path, video := _preview_for(path, paths))
            if video not in paths:
                state = "this command did not write" if video.exists() else "does not exist"
                notes.append(f"{path} points at {video}, which {state}; add -o {video} to write the preview")
        save(shot, path, replace(options, preview=link))
        print(f"wrote {path}")
    say_notes(notes)


def _preview_for(timeline: Path, paths: list[Path]) -> Path:
    return next((path for path in paths if ending_of(path) == ".mp4"), timeline.with_suffix(".mp4"))


def _options(args: argparse.Namespace) -> Options:
    return Options(**{name: value for name, value in vars(args).items() if name in Options.__annotations__})
