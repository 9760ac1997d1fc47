"""`.npy` and `.npz` files, told apart by what they hold."""

import math
import zipfile
import zlib
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.io.readers.formats import joint_arrays, smpl
from aesop.io.readers.formats.fields import first_field, stated_rate
from aesop.io.readers.formats.inert_pickle import load_dictionary
from aesop.io.readers.recording import MAX_FILE_BYTES, Recording

_POSITION_KEYS = ("posed_joints", "motion", "joints", "positions", "joint_positions", "keypoints3d")
_KIMODO_RATE = 30.0


def read(path: Path, clip: str | None) -> Recording:
    content = path.read_bytes()
    held = _load_archive(content) if content.startswith(b"PK") else load_array(content)
    if isinstance(held, Mapping) and len(held) == 1:
        (only,) = held.values()
        held = only if isinstance(only, Mapping) or "arr_0" in held else held
    return _from_fields(held, clip) if isinstance(held, Mapping) else joint_arrays.record(held, clip)


def _from_fields(fields: Mapping[str, Any], clip: str | None) -> Recording:
    if "posed_joints" in fields:
        return joint_arrays.record(fields["posed_joints"], clip, "Kimodo", stated_rate(fields), _KIMODO_RATE)
    if smpl.holds_poses(fields):
        return smpl.record(fields, clip)
    positions = first_field(fields, _POSITION_KEYS)
    if positions is None:
        raise AesopError(
            f"it holds no motion: among its keys ({', '.join(fields) or 'none':.100}) there is no array "
            f"called {', '.join(('poses', 'pose_body', *_POSITION_KEYS[:3]))} or positions"
        )
    texts, lengths = fields.get("text"), first_field(fields, ("lengths",))
    return joint_arrays.record(
        positions,
        clip,
        "MDM results" if "motion" in fields and lengths is not None else None,
        stated_rate(fields),
        names=[text for text in texts if isinstance(text, str)] if isinstance(texts, list) else [],
        lengths=lengths,
    )


def _load_archive(content: bytes) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
            if sum(member.file_size for member in members) > MAX_FILE_BYTES:
                raise AesopError(f"it unpacks to more than the limit of {MAX_FILE_BYTES >> 20:,} MB")
            contents = {member.filename.removesuffix(".npy"): archive.read(member) for member in members}
    except AesopError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        raise AesopError(f"it is a cut or damaged .npz archive ({error!s:.80})") from error
    unpickle = load_dictionary if len(contents) == 1 else lambda _: None  # objects beside other arrays are only labels
    return {key: load_array(member, unpickle) for key, member in contents.items()}


def load_array(content: bytes, unpickle: Callable[[bytes], Any] = load_dictionary) -> Any:
    """An array, or what `unpickle` makes of the objects that were pickled in its place."""
    file = BytesIO(content)
    try:
        version = np.lib.format.read_magic(file)
        read_header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
        shape, _, dtype = read_header(file)
        if dtype.hasobject:
            return unpickle(file.read())
        # Checked first, because NumPy would allocate whatever the header claims.
        if math.prod(shape) * dtype.itemsize > len(content) - file.tell():
            raise AesopError(f"it is cut short: it declares an array of shape {shape} in {len(content):,} bytes")
        return np.load(BytesIO(content), allow_pickle=False)
    except AesopError:
        raise
    except (ValueError, TypeError, SyntaxError, TokenError, OverflowError) as error:
        raise AesopError("it is not a NumPy file, or its header is damaged") from error
