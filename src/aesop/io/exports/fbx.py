"""Binary FBX."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body.skeleton import JOINT_NAMES, PARENTS
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import about, matrix_to_euler
from aesop.io.exports.armature import Armature
from aesop.io.exports.fbx_binary import Record
from aesop.io.exports.fbx_document import BOOL, COLOUR, DOUBLE, ENUM, INT, SCENE_ROOT, TEXT, Document, Properties
from aesop.io.exports.mannequin import COLOURS
from aesop.io.exports.mesh import Mesh, linear
from aesop.io.exports.options import Options
from aesop.io.exports.provenance import provenance, to_json
from aesop.io.exports.scene import Scene, translation_matrices

_MM_PER_INCH = 25.4
_LOOK_ALONG_X = about(1, np.pi / 2)  # an FBX camera looks down its +X
_ROTATION_ORDERS = {"XYZ": 0, "XZY": 1}
_APERTURE_BY_FOCAL_LENGTH, _FIXED_RESOLUTION, _FIT_VERTICAL, _FIT_HORIZONTAL = 3, 2, 1, 2
_NOMINAL_HEIGHT = 1080  # pixels; FBX states an aspect as a resolution


def write(shot: Footage, path: Path, options: Options) -> None:
    scene = Scene.of(shot, options, can_declare=True)
    document = Document(scene.seconds, shot.fps, 100 * scene.declared_unit, scene.is_z_up)
    _add_camera(document, scene, shot)
    if scene.actor:
        rig, mesh = scene.actor
        _add_skin(document, rig, mesh, *_add_skeleton(document, rig))
    path.write_bytes(document.encode())


def _model(document: Document, name: str, kind: str, parent: Record) -> tuple[Record, Properties]:
    model = document.add("Model", name, kind, parent).fill(Version=232)
    properties = Properties(model)
    properties.set("DefaultAttributeIndex", INT, 0)
    properties.set("InheritType", ENUM, 1)
    model.fill(Shading=True, Culling="CullingOff")
    return model, properties


def _move(document: Document, model: Record, translations: Array, degrees: Array, cuts: Sequence[int] = ()) -> None:
    document.animate(model, "Lcl Translation", translations, cuts)
    document.animate(model, "Lcl Rotation", degrees, cuts)


def _add_camera(document: Document, scene: Scene, shot: Footage) -> None:
    order = "XZY"  # roll, tilt, pan: the default order would lock its gimbal twice in every orbit
    degrees = matrix_to_euler(scene.camera.matrix @ _LOOK_ALONG_X, order)
    model, placement = _model(document, "Camera", "Camera", SCENE_ROOT)
    placement.set("RotationActive", BOOL, 1)
    placement.set("RotationOrder", ENUM, _ROTATION_ORDERS[order])
    placement.animatable("Lcl Translation", scene.camera.position[0])
    placement.animatable("Lcl Rotation", degrees[0])
    placement.set("aesop", TEXT, to_json(provenance(shot)), flags="U")
    _move(document, model, scene.camera.position, degrees, shot.cuts)

    # Blender lays the film's width along the picture's longer side. For an upright picture, a square film fitted
    # vertically gives the same view there as in applications that take the width at its word.
    width, height = max(scene.film_back_mm) / _MM_PER_INCH, scene.film_back_mm[1] / _MM_PER_INCH
    attribute = document.add("NodeAttribute", "Camera", "Camera", model)
    lens = Properties(attribute)
    lens.set_all(ENUM, ApertureMode=_APERTURE_BY_FOCAL_LENGTH, AspectRatioMode=_FIXED_RESOLUTION)
    lens.set("GateFit", ENUM, _FIT_HORIZONTAL if shot.aspect > 1 else _FIT_VERTICAL)
    lens.set_all(DOUBLE, FilmWidth=width, FilmHeight=height, FilmAspectRatio=width / height)
    lens.set_all(DOUBLE, AspectWidth=float(round(_NOMINAL_HEIGHT * shot.aspect)), AspectHeight=float(_NOMINAL_HEIGHT))
    lens.set_all(DOUBLE, NearPlane=scene.clip_range[0], FarPlane=scene.clip_range[1])
    lens.animatable("FocalLength", scene.focal_length_mm[0], "Number")
    attribute.fill(TypeFlags="Camera", GeometryVersion=124)
    document.animate(attribute, "FocalLength", scene.focal_length_mm, shot.cuts)


def _add_skeleton(document: Document, rig: Armature) -> tuple[Record, list[Record]]:
    root, _ = _model(document, "Actor", "Null", SCENE_ROOT)
    document.add("NodeAttribute", "Actor", "Null", root).fill(TypeFlags="Null")
    translations, degrees = rig.local_translations, matrix_to_euler(rig.local_rotations, "XYZ")
    bones: list[Record] = []
    for joint, (name, parent, offset) in enumerate(zip(JOINT_NAMES, PARENTS, rig.bind_offsets, strict=True)):
        bone, placement = _model(document, name, "LimbNode", bones[parent] if bones else root)
        placement.animatable("Lcl Translation", offset)
        placement.animatable("Lcl Rotation", np.zeros(3))
        document.add("NodeAttribute", name, "LimbNode", bone).fill(TypeFlags="Skeleton")
        _move(document, bone, translations[:, joint], degrees[:, joint])
        bones.append(bone)
    return root, bones


def _add_skin(document: Document, rig: Armature, mesh: Mesh, root: Record, bones: list[Record]) -> None:
    model, _ = _model(document, "Mannequin", "Mesh", SCENE_ROOT)
    geometry = _add_geometry(document, mesh, model)
    binds, inverse_binds, identity = translation_matrices(rig.bind), translation_matrices(-rig.bind), np.eye(4)

    pose = document.add("Pose", "Mannequin", "BindPose").fill(Type="BindPose", Version=100, NbPoseNodes=len(bones) + 2)
    for node, matrix in zip([model, root, *bones], [identity, identity, *binds], strict=True):
        pose.add("PoseNode").fill(Node=node.values[0], Matrix=matrix)

    skin = document.add("Deformer", "Mannequin", "Skin", geometry).fill(Version=101, Link_DeformAcuracy=50.0)
    for joint, (bone, weights) in enumerate(zip(bones, mesh.weights.T, strict=True)):
        cluster = document.add("Deformer", JOINT_NAMES[joint], "Cluster", skin, label="SubDeformer").fill(Version=100)
        cluster.add("UserData", "", "")
        if weights.any():
            cluster.fill(Indexes=np.flatnonzero(weights).astype("<i4"), Weights=weights[weights != 0])
        cluster.fill(Transform=inverse_binds[joint], TransformLink=binds[joint], TransformAssociateModel=identity)
        document.connect(bone, cluster)


def _add_geometry(document: Document, mesh: Mesh, model: Record) -> Record:
    corners = mesh.triangles.astype("<i4")
    corners[:, -1] = ~corners[:, -1]  # marks the end of a polygon
    geometry = document.add("Geometry", "Mannequin", "Mesh", model)
    geometry.fill(GeometryVersion=124, Vertices=mesh.vertices, PolygonVertexIndex=corners)
    elements = {
        "LayerElementNormal": ("ByVertice", "Direct", {"Normals": mesh.normals}),
        "LayerElementMaterial": ("ByPolygon", "IndexToDirect", {"Materials": mesh.materials.astype("<i4")}),
    }
    for kind, (mapping, reference, data) in elements.items():
        element = geometry.add(kind, 0).fill(Version=101, Name="")
        element.fill(MappingInformationType=mapping, ReferenceInformationType=reference, **data)
    layer = geometry.add("Layer", 0).fill(Version=100)
    for kind in elements:
        layer.add("LayerElement").fill(Type=kind, TypedIndex=0)
    for name, colour in COLOURS.items():
        material = document.add("Material", name, "", model).fill(Version=102, ShadingModel="lambert", MultiLayer=0)
        Properties(material).set("DiffuseColor", COLOUR, *linear(colour), flags="A")
    return geometry
