"""The objects, connections and animation curves of an FBX scene."""

from collections import Counter

import numpy as np

from aesop.geometry.arrays import Array
from aesop.io.exports.fbx_binary import CREATION_TIME, FILE_ID, VERSION, FbxRecord, Value, encode

SCENE_ROOT = FbxRecord("RootNode", (np.int64(0),))
_TICKS_PER_SECOND = 46_186_158_000
_TIME_MODES = {120: 1, 100: 2, 60: 3, 50: 4, 48: 5, 30: 6, 25: 10, 24: 11, 96: 15, 72: 16}  # by frame rate
_CUSTOM_TIME_MODE = 14
_LINEAR_KEY, _CONSTANT_KEY = 0x104, 0x002
_FIRST_ID = 1_000_000

# A property's type and label, as FBX spells them.
INT, ENUM, BOOL, DOUBLE = ("int", "Integer"), ("enum", ""), ("bool", ""), ("double", "Number")
TEXT, TIME, COLOUR = ("KString", ""), ("KTime", "Time"), ("Color", "")


class Properties:
    """The typed settings of an object."""

    def __init__(self, owner: FbxRecord) -> None:
        self._record = owner.add("Properties70")

    def set(self, name: str, kind: tuple[str, str], *values: Value, flags: str = "") -> None:
        self._record.add("P", name, *kind, flags, *values)

    def set_all(self, kind: tuple[str, str], **values: Value) -> None:
        for name, value in values.items():
            self.set(name, kind, value)

    def animatable(self, name: str, values: Array | float, kind: str | None = None) -> None:
        """A number or a vector whose type, unless given, is named after it."""
        self.set(name, (kind or name, ""), *np.ravel(values).astype(float).tolist(), flags="A")


class FbxDocument:
    """A scene with one take, which has a frame at each of `seconds`."""

    def __init__(self, seconds: Array, fps: float, centimetres_per_unit: float, is_z_up: bool) -> None:
        self._fps, self._unit = float(fps), float(centimetres_per_unit)
        self._is_z_up = is_z_up
        self._ticks = np.rint(seconds * _TICKS_PER_SECOND).astype("<i8")
        self._objects, self._connections = FbxRecord("Objects"), FbxRecord("Connections")
        take = self.add("AnimationStack", "Shot", "", label="AnimStack")
        start, stop = self._ticks[[0, -1]]
        Properties(take).set_all(TIME, LocalStart=start, LocalStop=stop, ReferenceStart=start, ReferenceStop=stop)
        self._layer = self.add("AnimationLayer", "BaseLayer", "", take, label="AnimLayer")

    def add(
        self, kind: str, name: str, subclass: str, parent: FbxRecord | None = None, *, label: str = ""
    ) -> FbxRecord:
        """A new object, which FBX names "name, class" around a separator."""
        identity = np.int64(_FIRST_ID + len(self._objects.children))
        record = self._objects.add(kind, identity, f"{name}\x00\x01{label or kind}", subclass)
        if parent:
            self.connect(record, parent)
        return record

    def connect(self, child: FbxRecord, parent: FbxRecord, *to_property: str) -> None:
        self._connections.add("C", "OP" if to_property else "OO", child.values[0], parent.values[0], *to_property)

    def animate(self, owner: FbxRecord, name: str, values: Array, first: int = 0, cuts: Array | None = None) -> None:
        """Key a property of `owner` with (T,) numbers or (T, 3) vectors from frame `first`. It jumps to keys `cuts`."""
        flags = np.full(len(values), _LINEAR_KEY, "<i4")
        if cuts is not None:
            flags[cuts - 1] = _CONSTANT_KEY
        run_starts = np.flatnonzero(np.diff(flags, prepend=0))
        curves = {f"d|{name}": values} if values.ndim == 1 else dict(zip(("d|X", "d|Y", "d|Z"), values.T, strict=True))
        short_name = name[len("Lcl ")] if name.startswith("Lcl ") else name
        node = self.add("AnimationCurveNode", short_name, "", self._layer, label="AnimCurveNode")
        self.connect(node, owner, name)
        defaults = Properties(node)
        for channel, keys in curves.items():
            defaults.animatable(channel, keys[0], "Number")
            curve = self.add("AnimationCurve", "", "", label="AnimCurve").fill(
                Default=float(keys[0]),
                KeyVer=4008,
                KeyTime=self._ticks[first : first + len(keys)],
                KeyValueFloat=keys.astype("<f4"),
                KeyAttrFlags=flags[run_starts],
                KeyAttrDataFloat=np.zeros(4 * len(run_starts), "<f4"),
                KeyAttrRefCount=np.diff(run_starts, append=len(keys)).astype("<i4"),
            )
            self.connect(curve, node, channel)

    def encode(self) -> bytearray:
        top = FbxRecord("")
        header = top.add("FBXHeaderExtension").fill(FBXHeaderVersion=1003, FBXVersion=VERSION, EncryptionType=0)
        stamp = header.add("CreationTimeStamp").fill(Version=1000, Year=1970, Month=1, Day=1)
        stamp.fill(Hour=10, Minute=0, Second=0, Millisecond=0)
        header.fill(Creator="aesop")
        top.fill(FileId=FILE_ID, CreationTime=CREATION_TIME, Creator="aesop")
        self._settings(Properties(top.add("GlobalSettings").fill(Version=1000)))

        document = top.add("Documents").fill(Count=1).add("Document", np.int64(_FIRST_ID - 1), "Scene", "Scene")
        Properties(document).set("ActiveAnimStackName", TEXT, "Shot")
        document.fill(RootNode=SCENE_ROOT.values[0])
        top.add("References")
        counts = Counter(["GlobalSettings", *(record.name for record in self._objects.children)])
        definitions = top.add("Definitions").fill(Version=100, Count=counts.total())
        for kind, count in counts.items():
            definitions.add("ObjectType", kind).fill(Count=count)
        top.children.extend([self._objects, self._connections])

        take = top.add("Takes").fill(Current="Shot").add("Take", "Shot").fill(FileName="Shot.tak")
        for span in ("LocalTime", "ReferenceTime"):
            take.add(span, *self._ticks[[0, -1]])
        return encode(top.children)

    def _settings(self, settings: Properties) -> None:
        up, front, front_sign = (2, 1, -1) if self._is_z_up else (1, 2, 1)
        settings.set_all(INT, UpAxis=up, UpAxisSign=1, FrontAxis=front, FrontAxisSign=front_sign)
        settings.set_all(INT, CoordAxis=0, CoordAxisSign=1, OriginalUpAxis=up, OriginalUpAxisSign=1)
        settings.set_all(DOUBLE, UnitScaleFactor=self._unit, OriginalUnitScaleFactor=self._unit)
        mode = next((mode for rate, mode in _TIME_MODES.items() if rate == self._fps), _CUSTOM_TIME_MODE)
        settings.set("TimeMode", ENUM, mode)
        settings.set("CustomFrameRate", DOUBLE, self._fps)
        settings.set_all(TIME, TimeSpanStart=self._ticks[0], TimeSpanStop=self._ticks[-1])
