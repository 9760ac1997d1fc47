"""USD, as text or binary. It needs the `usd` extra."""

from pathlib import Path

import numpy as np
from pxr import Gf, Sdf, Tf, Usd, UsdGeom, UsdShade, UsdSkel, Vt

from aesop.geometry.arrays import Array
from aesop.geometry.body.skeleton import JOINT_NAMES, PARENTS
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import matrix_to_xyzw
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import COLOURS, REACH, ROUGHNESS
from aesop.io.exports.mesh import INFLUENCES, Mesh, linear
from aesop.io.exports.options import Options
from aesop.io.exports.provenance import provenance, to_json
from aesop.io.exports.scene import Scene, translation_matrices


def write(shot: Footage, path: Path, options: Options) -> None:
    scene = Scene.of(shot, options, can_declare=True)
    times = np.round(scene.seconds * shot.fps, 3).tolist()
    track = Usd.ActorTrack.CreateInMemory()
    UsdGeom.SetStageUpAxis(track, UsdGeom.Tokens.z if scene.is_z_up else UsdGeom.Tokens.y)
    UsdGeom.SetStageMetersPerUnit(track, scene.declared_unit)
    track.SetTimeCodesPerSecond(float(shot.fps))
    track.SetFramesPerSecond(float(shot.fps))
    track.SetStartTimeCode(times[0])
    track.SetEndTimeCode(times[-1])
    track.GetRootLayer().customLayerData = {"aesop": to_json(provenance(shot))}
    track.SetDefaultPrim(UsdGeom.Xform.Define(track, "/Footage").GetPrim())
    _add_camera(track, scene, scene.held_times(np.array(times)).tolist())
    if scene.actor:
        _add_actor(track, *scene.actor, times)
    try:
        track.GetRootLayer().Export(str(path.absolute()))
    except Tf.ErrorException as error:
        raise OSError(f"USD could not write in {path.parent}: {error.args[0].commentary}") from None


def _add_camera(track: Usd.ActorTrack, scene: Scene, times: list[float]) -> None:
    camera = UsdGeom.Camera.Define(track, "/Footage/Camera")
    lens_units_per_mm = 0.01 / scene.declared_unit
    camera.CreateHorizontalApertureAttr(scene.film_back_mm[0] * lens_units_per_mm)
    camera.CreateVerticalApertureAttr(scene.film_back_mm[1] * lens_units_per_mm)
    camera.CreateClippingRangeAttr(Gf.Vec2f(*scene.clip_range))
    focal_lengths = (scene.focal_length_mm[scene.held_frames] * lens_units_per_mm).tolist()
    focal_length = camera.CreateFocalLengthAttr(focal_lengths[0])
    translate, orient = camera.AddTranslateOp(), camera.AddOrientOp(UsdGeom.XformOp.PrecisionDouble)
    keys = scene.camera[scene.held_frames]
    poses = keys.position.tolist(), matrix_to_xyzw(keys.matrix).tolist()
    for time, position, (x, y, z, w), focal in zip(times, *poses, focal_lengths, strict=True):
        translate.Set(Gf.Vec3d(*position), time)
        orient.Set(Gf.Quatd(w, x, y, z), time)
        focal_length.Set(focal, time)


def _add_actor(track: Usd.ActorTrack, rig: Armature, mesh: Mesh, times: list[float]) -> None:
    paths: list[str] = []
    for name, parent in zip(JOINT_NAMES, PARENTS, strict=True):
        paths.append(f"{paths[parent]}/{name}" if paths else name)
    root = UsdSkel.Root.Define(track, "/Footage/Actor")
    skeleton = UsdSkel.Skeleton.Define(track, "/Footage/Actor/Skeleton")
    skeleton.CreateJointsAttr(paths)
    skeleton.CreateBindTransformsAttr(Vt.Matrix4dArray.FromNumpy(translation_matrices(rig.bind)))
    skeleton.CreateRestTransformsAttr(Vt.Matrix4dArray.FromNumpy(translation_matrices(rig.bind_offsets)))

    animation = UsdSkel.Animation.Define(track, "/Footage/Actor/Skeleton/Motion")
    animation.CreateJointsAttr(paths)
    animation.CreateScalesAttr([Gf.Vec3h(1, 1, 1)] * len(paths))
    UsdSkel.BindingAPI.Apply(skeleton.GetPrim()).CreateAnimationSourceRel().SetTargets([animation.GetPath()])
    translations, rotations = animation.CreateTranslationsAttr(), animation.CreateRotationsAttr()
    extent = root.CreateExtentAttr()
    poses = rig.local_translations, matrix_to_xyzw(rig.local_rotations).astype(np.float32)
    for time, offsets, xyzw, joints in zip(times, *poses, rig.positions, strict=True):
        translations.Set(_vectors(offsets), time)
        rotations.Set(Vt.QuatfArray.FromNumpy(xyzw), time)
        extent.Set(_bounds(joints, REACH * rig.scale), time)

    binding = UsdSkel.BindingAPI.Apply(_add_mesh(track, mesh).GetPrim())
    binding.CreateSkeletonRel().SetTargets([skeleton.GetPath()])
    binding.CreateGeomBindTransformAttr(Gf.Matrix4d(1))
    joints, weights = mesh.influences()
    binding.CreateJointIndicesPrimvar(False, INFLUENCES).Set(_integers(joints))
    binding.CreateJointWeightsPrimvar(False, INFLUENCES).Set(
        Vt.FloatArray.FromNumpy(weights.astype(np.float32).ravel())
    )


def _add_mesh(track: Usd.ActorTrack, mesh: Mesh) -> UsdGeom.Mesh:
    figure = UsdGeom.Mesh.Define(track, "/Footage/Actor/Mannequin")
    figure.CreatePointsAttr(_vectors(mesh.vertices))
    figure.CreateNormalsAttr(_vectors(mesh.normals))
    figure.CreateExtentAttr(_bounds(mesh.vertices))
    figure.CreateFaceVertexCountsAttr(_integers(np.full(len(mesh.triangles), 3)))
    figure.CreateFaceVertexIndicesAttr(_integers(mesh.triangles))
    figure.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    binding = UsdShade.MaterialBindingAPI.Apply(figure.GetPrim())
    UsdGeom.Scope.Define(track, "/Footage/Materials")
    for index, (name, colour) in enumerate(COLOURS.items()):
        material = UsdShade.Material.Define(track, f"/Footage/Materials/{name}")
        shader = UsdShade.Shader.Define(track, material.GetPath().AppendChild("Surface"))
        shader.CreateIdAttr("UsdPreviewSurface")
        shader.CreateInput("diffuseColor", Sdf.ValueTypeNames.Color3f).Set(Gf.Vec3f(*linear(colour)))
        shader.CreateInput("roughness", Sdf.ValueTypeNames.Float).Set(ROUGHNESS)
        material.CreateSurfaceOutput().ConnectToSource(shader.ConnectableAPI(), "surface")
        faces = binding.CreateMaterialBindSubset(name, _integers(np.flatnonzero(mesh.materials == index)))
        UsdShade.MaterialBindingAPI.Apply(faces.GetPrim()).Bind(material)
    binding.SetMaterialBindSubsetsFamilyType(UsdGeom.Tokens.partition)
    return figure


def _integers(values: Array) -> Vt.IntArray:
    return Vt.IntArray.FromNumpy(values.astype(np.int32).ravel())


def _vectors(vectors: Array) -> Vt.Vec3fArray:
    return Vt.Vec3fArray.FromNumpy(np.ascontiguousarray(vectors, np.float32))


def _bounds(points: Array, margin: float = 0.0) -> Vt.Vec3fArray:
    return _vectors(np.array([points.min(axis=0) - margin, points.max(axis=0) + margin]))
