"""Build the Blender extension: one zip, with aesop and the wheels that making a shot needs inside it."""

import argparse
import json
import platform
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

HERE = Path(__file__).resolve().parent
NEEDED = ("embreex", "libigl", "onnxruntime", "safetensors", "scipy")
# Blender's name for each platform: Python's names for it, and the tags of its wheels.
PLATFORMS = {
    "linux-x64": (
        ("Linux", "x86_64"),
        [f"manylinux_2_{minor}_x86_64" for minor in range(28, 16, -1)] + ["manylinux2014_x86_64"],
    ),
    "windows-x64": (("Windows", "AMD64"), ["win_amd64"]),
    "macos-arm64": (("Darwin", "arm64"), ["macosx_14_0_arm64"]),
}
# From each of these releases on: Blender's Python, its oldest NumPy, and the first release with another Python.
RELEASES = {"4.2": ("3.11", "1.24.3", "5.1.0"), "5.1": ("3.13", "2.3.4", None)}


def main() -> None:
    own = next((name for name, (host, _) in PLATFORMS.items() if host == (platform.system(), platform.machine())), None)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", choices=PLATFORMS, default=own, required=not own, help="(this machine's)")
    parser.add_argument("--blender", choices=RELEASES, default="4.2", help="4.2 serves up to 5.0 (%(default)s)")
    parser.add_argument("-o", "--output", type=Path, default=Path("dist"), metavar="FOLDER", help="(%(default)s)")
    args = parser.parse_args()

    project = tomllib.loads((HERE.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    python, numpy, too_new = RELEASES[args.blender]
    args.output.mkdir(parents=True, exist_ok=True)
    path = args.output / f"aesop_camera-{project['version']}-blender-{args.blender}-{args.platform}.zip"
    with TemporaryDirectory(dir=args.output) as folder:
        wheels = fetch_wheels(project["dependencies"], python, numpy, args.platform, Path(folder))
        added = {
            "version": project["version"],
            "blender_version_min": f"{args.blender}.0",
            "blender_version_max": too_new,
            "platforms": [args.platform],
            "wheels": [f"./wheels/{wheel.name}" for wheel in wheels],
        }
        manifest = "".join(f"{key} = {json.dumps(value)}\n" for key, value in added.items() if value)
        manifest += (HERE / "extension" / "blender_manifest.toml").read_text(encoding="utf-8")
        with ZipFile(scratch := Path(folder, path.name), "w") as archive:
            archive.writestr("blender_manifest.toml", manifest)
            for file in [*sorted((HERE / "extension").glob("*.py")), HERE.parent / "LICENSE"]:
                archive.write(file, file.name, ZIP_DEFLATED)
            for wheel in wheels:
                archive.write(wheel, f"wheels/{wheel.name}")
        scratch.replace(path)
    print(path)


def fetch_wheels(dependencies: list[str], python: str, numpy: str, system: str, folder: Path) -> list[Path]:
    """aesop's wheel, and those of its needs at versions that run on Blender's own NumPy, which is left out."""
    wanted = [each.partition(";")[0] for each in dependencies if re.split(r"[^\w-]", each)[0] in NEEDED]
    tags = [f"--platform={tag}" for tag in PLATFORMS[system][1]]
    pip("wheel", "--no-deps", f"--wheel-dir={folder}", str(HERE.parent))
    pip(
        "download",
        "--only-binary=:all:",
        f"--python-version={python}",
        *tags,
        f"--dest={folder}",
        f"numpy=={numpy}",
        *wanted,
    )
    return sorted(wheel for wheel in folder.glob("*.whl") if not wheel.name.startswith("numpy-"))


def pip(*words: str) -> None:
    if subprocess.run([sys.executable, "-m", "pip", *words, "--quiet"], stdout=sys.stderr).returncode:
        sys.exit(f"pip {words[0]} failed; its reason is above")


if __name__ == "__main__":
    main()
