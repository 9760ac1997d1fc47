"""Binary FBX."""

from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body.skeleton import JOINT_NAMES, PARENTS
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import about, matrix_to_euler
from aesop.io.exports.fbx_binary import FbxRecord
from aesop.io.exports.fbx_document import BOOL, COLOUR, DOUBLE, ENUM, INT, SCENE_ROOT, TEXT, FbxDocument, Properties
from aesop.io.exports.mesh import Colour, linear
from aesop.io.exports.options import Options
from aesop.io.exports.provenance import provenance, to_json
from aesop.io.exports.scene import SET_COLOUR, BakedScene, SceneActor, SceneCamera, translation_matrices

_MM_PER_INCH = 25.4
_LOOK_ALONG_X = about(1, np.pi / 2)  # an FBX camera looks down its +X
_ROTATION_ORDERS = {"XYZ": 0, "XZY": 1}
_APERTURE_BY_FOCAL_LENGTH, _FIXED_RESOLUTION, _FIT_VERTICAL, _FIT_HORIZONTAL = 3, 2, 1, 2
_NOMINAL_HEIGHT = 1080  # pixels; FBX states an aspect as a resolution
_FOCUS_KEY_SCALE = 1000  # Blender reads and writes the keys of FocusDistance so, though not its value at rest


def write(shot: Footage, path: Path, options: Options) -> None:
    scene = BakedScene.of(shot, options, can_declare=True)
    document = FbxDocument(scene.seconds, shot.fps, 100 * scene.declared_unit, scene.is_z_up)
    for index, camera in enumerate(scene.cameras):
        model = _add_camera(document, camera, camera.marks | ({} if index else {"aesop": to_json(provenance(shot))}))
        _add_lens(document, camera, model, scene, shot.aspect)
    for actor in scene.actors:
        _add_skin(document, actor, *_add_skeleton(document, actor))
    if scene.set:
        vertices, triangles = scene.set
        _add_mesh(document, "Set", vertices, triangles, np.zeros(len(triangles)), {"set": SET_COLOUR})
    path.write_bytes(document.encode())


def _model(document: FbxDocument, name: str, kind: str, parent: FbxRecord) -> tuple[FbxRecord, Properties]:
    model = document.add("Model", name, kind, parent).fill(Version=232)
    properties = Properties(model)
    properties.set("DefaultAttributeIndex", INT, 0)
    properties.set("InheritType", ENUM, 1)
    model.fill(Shading=True, Culling="CullingOff")
    return model, properties


def _null(document: FbxDocument, name: str, parent: FbxRecord) -> tuple[FbxRecord, Properties]:
    model, properties = _model(document, name, "Null", parent)
    document.add("NodeAttribute", name, "Null", model).fill(TypeFlags="Null")
    return model, properties


def _add_camera(document: FbxDocument, camera: SceneCamera, user_properties: dict[str, int | str]) -> FbxRecord:
    order = "XZY"  # roll, tilt, pan: the default order would lock its gimbal twice in every orbit
    degrees = matrix_to_euler(camera.keys.matrix @ _LOOK_ALONG_X, order)
    model, placement = _model(document, camera.name, "Camera", SCENE_ROOT)
    placement.set("RotationActive", BOOL, 1)
    placement.set("RotationOrder", ENUM, _ROTATION_ORDERS[order])
    for name, value in user_properties.items():
        placement.set(name, TEXT if isinstance(value, str) else INT, value, flags="U")
    focus, focus_placement = _null(document, f"{camera.name}_Focus", SCENE_ROOT)  # Blender 5 misplaces a camera's child
    for owner, properties, name, values in (
        (model, placement, "Lcl Translation", camera.keys.position),
        (model, placement, "Lcl Rotation", degrees),
        (focus, focus_placement, "Lcl Translation", camera.keys.position + camera.focus[:, None] * camera.keys.forward),
    ):
        properties.animatable(name, values[0])
        document.animate(owner, name, values, camera.first, camera.cuts)
    return model


def _add_lens(document: FbxDocument, camera: SceneCamera, model: FbxRecord, scene: BakedScene, aspect: float) -> None:
    # Blender lays the film's width along the picture's longer side. For an upright picture, a square film fitted
    # vertically gives the same view there as in applications that take the width at its word.
    width, height = max(scene.film_back_mm) / _MM_PER_INCH, scene.film_back_mm[1] / _MM_PER_INCH
    attribute = document.add("NodeAttribute", camera.name, "Camera", model)
    lens = Properties(attribute)
    lens.set_all(ENUM, ApertureMode=_APERTURE_BY_FOCAL_LENGTH, AspectRatioMode=_FIXED_RESOLUTION)
    lens.set("GateFit", ENUM, _FIT_HORIZONTAL if aspect > 1 else _FIT_VERTICAL)
    lens.set_all(DOUBLE, FilmWidth=width, FilmHeight=height, FilmAspectRatio=width / height)
    lens.set_all(DOUBLE, AspectWidth=float(round(_NOMINAL_HEIGHT * aspect)), AspectHeight=float(_NOMINAL_HEIGHT))
    lens.set_all(DOUBLE, NearPlane=scene.clip_range[0], FarPlane=scene.clip_range[1])
    attribute.fill(TypeFlags="Camera", GeometryVersion=124)
    for name, values, scale in (
        ("FocalLength", camera.focal_length_mm, 1),
        ("FocusDistance", camera.focus, _FOCUS_KEY_SCALE),
    ):
        lens.animatable(name, values[0], "Number")
        document.animate(attribute, name, scale * values, camera.first, camera.cuts)


def _add_skeleton(document: FbxDocument, actor: SceneActor) -> tuple[FbxRecord, list[FbxRecord]]:
    armature, (root, _) = actor.armature, _null(document, actor.name, SCENE_ROOT)
    translations, degrees = armature.local_translations, matrix_to_euler(armature.local_rotations, "XYZ")
    bones: list[FbxRecord] = []
    for joint, (name, parent, offset) in enumerate(zip(JOINT_NAMES, PARENTS, armature.bind_offsets, strict=True)):
        bone, placement = _model(document, name, "LimbNode", bones[parent] if bones else root)
        placement.animatable("Lcl Translation", offset)
        placement.animatable("Lcl Rotation", np.zeros(3))
        document.add("NodeAttribute", name, "LimbNode", bone).fill(TypeFlags="Skeleton")
        document.animate(bone, "Lcl Translation", translations[:, joint])
        document.animate(bone, "Lcl Rotation", degrees[:, joint])
        bones.append(bone)
    return root, bones


def _add_skin(document: FbxDocument, actor: SceneActor, root: FbxRecord, bones: list[FbxRecord]) -> None:
    mesh, bind, name = actor.mesh, actor.armature.bind, f"{actor.prefix}Mannequin"
    colours = {actor.prefix + material: colour for material, colour in actor.colours.items()}
    model, geometry = _add_mesh(document, name, mesh.vertices, mesh.triangles, mesh.materials, colours, mesh.normals)
    binds, inverse_binds, identity = translation_matrices(bind), translation_matrices(-bind), np.eye(4)

    pose = document.add("Pose", name, "BindPose").fill(Type="BindPose", Version=100, NbPoseNodes=len(bones) + 2)
    for node, matrix in zip([model, root, *bones], [identity, identity, *binds], strict=True):
        pose.add("PoseNode").fill(Node=node.values[0], Matrix=matrix)

    skin = document.add("Deformer", name, "Skin", geometry).fill(Version=101, Link_DeformAcuracy=50.0)
    for joint, (bone, weights) in enumerate(zip(bones, mesh.weights.T, strict=True)):
        cluster = document.add("Deformer", JOINT_NAMES[joint], "Cluster", skin, label="SubDeformer").fill(Version=100)
        cluster.add("UserData", "", "")
        if weights.any():
            cluster.fill(Indexes=np.flatnonzero(weights).astype("<i4"), Weights=weights[weights != 0])
        cluster.fill(Transform=inverse_binds[joint], TransformLink=binds[joint], TransformAssociateModel=identity)
        document.connect(bone, cluster)


def _add_mesh(
    document: FbxDocument,
    name: str,
    vertices: Array,
    triangles: Array,
    materials: Array,
    colours: dict[str, Colour],
    normals: Array | None = None,
) -> tuple[FbxRecord, FbxRecord]:
    """A model and its geometry. `materials` gives each triangle's place in `colours`."""
    model, _ = _model(document, name, "Mesh", SCENE_ROOT)
    corners = triangles.astype("<i4")
    corners[:, -1] = ~corners[:, -1]  # marks the end of a polygon
    geometry = document.add("Geometry", name, "Mesh", model)
    geometry.fill(GeometryVersion=124, Vertices=vertices, PolygonVertexIndex=corners)
    elements = {} if normals is None else {"LayerElementNormal": ("ByVertice", "Direct", {"Normals": normals})}
    elements["LayerElementMaterial"] = ("ByPolygon", "IndexToDirect", {"Materials": materials.astype("<i4")})
    for kind, (mapping, reference, data) in elements.items():
        element = geometry.add(kind, 0).fill(Version=101, Name="")
        element.fill(MappingInformationType=mapping, ReferenceInformationType=reference, **data)
    layer = geometry.add("Layer", 0).fill(Version=100)
    for kind in elements:
        layer.add("LayerElement").fill(Type=kind, TypedIndex=0)
    for label, colour in colours.items():
        material = document.add("Material", label, "", model).fill(Version=102, ShadingModel="lambert", MultiLayer=0)
        Properties(material).set("DiffuseColor", COLOUR, *linear(colour), flags="A")
    return model, geometry
