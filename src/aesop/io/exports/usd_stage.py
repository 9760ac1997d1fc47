"""A baked scene as a USD stage. Run as a program, it takes the arguments of `write_stage` from `usd.write`."""

import os
import pickle
import re
import sys
from pathlib import Path

import numpy as np
from pxr import Gf, Sdf, Tf, Usd, UsdGeom, UsdShade, UsdSkel, Vt

from aesop.geometry.arrays import Array
from aesop.geometry.body.skeleton import JOINT_NAMES, PARENTS
from aesop.geometry.names import distinct
from aesop.geometry.rotations import matrix_to_xyzw
from aesop.io.exports.mannequin import REACH, ROUGHNESS
from aesop.io.exports.mesh import INFLUENCES, Colour, linear
from aesop.io.exports.scene import SET_COLOUR, BakedScene, SceneActor, SceneCamera, translation_matrices


def write_stage(scene: BakedScene, fps: float, provenance: str, path: Path) -> None:
    times = np.round(scene.seconds * fps, 3)
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z if scene.is_z_up else UsdGeom.Tokens.y)
    UsdGeom.SetStageMetersPerUnit(stage, scene.declared_unit)
    stage.SetTimeCodesPerSecond(float(fps))
    stage.SetFramesPerSecond(float(fps))
    stage.SetStartTimeCode(times[0])
    stage.SetEndTimeCode(times[-1])
    stage.GetRootLayer().customLayerData = {"aesop": provenance}
    stage.SetDefaultPrim(UsdGeom.Xform.Define(stage, "/Shot").GetPrim())

    names = [each.name for each in scene.actors] + [each.name for each in scene.cameras]
    places = (f"/Shot/{name}" for name in distinct(["Set", "Materials", *map(_identifier, names)])[2:])
    if scene.actors:
        UsdGeom.Scope.Define(stage, "/Shot/Materials")
    for actor in scene.actors:
        _add_actor(stage, next(places), actor, times.tolist())
    for camera in scene.cameras:
        _add_camera(UsdGeom.Camera.Define(stage, next(places)), camera, scene, camera.held_times(times).tolist())
    if scene.set:
        surface = _add_mesh(stage, "/Shot/Set", *scene.set)
        surface.CreateDoubleSidedAttr(True)
        UsdShade.MaterialBindingAPI.Apply(surface.GetPrim()).Bind(_add_material(stage, "set", SET_COLOUR))
    try:
        is_written = stage.GetRootLayer().Export(os.fsencode(path.absolute()))
    except Tf.ErrorException as error:
        raise OSError(f"USD could not write it ({error.args[0].commentary.rpartition(': ')[2]})") from None
    if not is_written:
        raise OSError("USD could not write it")


def _identifier(name: str) -> str:
    plain = re.sub(r"\W|^(?=\d)", "_", name)
    return plain if Sdf.Path.IsValidIdentifier(plain) else Tf.MakeValidIdentifier(plain)


def _add_camera(prim: UsdGeom.Camera, camera: SceneCamera, scene: BakedScene, times: list[float]) -> None:
    lens_units_per_mm = 0.01 / scene.declared_unit
    if camera.marks:
        prim.GetPrim().SetCustomData({"name": camera.name, **camera.marks})
    prim.CreateHorizontalApertureAttr(scene.film_back_mm[0] * lens_units_per_mm)
    prim.CreateVerticalApertureAttr(scene.film_back_mm[1] * lens_units_per_mm)
    prim.CreateClippingRangeAttr(Gf.Vec2f(*scene.clip_range))
    keys = camera.keys[camera.held_keys]
    lengths = (camera.focal_length_mm[camera.held_keys] * lens_units_per_mm).tolist()
    distances = camera.focus[camera.held_keys].tolist()
    orientations = [Gf.Quatd(w, x, y, z) for x, y, z, w in matrix_to_xyzw(keys.matrix).tolist()]
    for attribute, values in (
        (prim.CreateFocalLengthAttr(lengths[0]), lengths),
        (prim.CreateFocusDistanceAttr(distances[0]), distances),
        (prim.AddTranslateOp(), [Gf.Vec3d(*position) for position in keys.position.tolist()]),
        (prim.AddOrientOp(UsdGeom.XformOp.PrecisionDouble), orientations),
    ):
        for time, value in zip(times, values, strict=True):
            attribute.Set(value, time)


def _add_actor(stage: Usd.Stage, place: str, actor: SceneActor, times: list[float]) -> None:
    armature = actor.armature
    paths: list[str] = []
    for name, parent in zip(JOINT_NAMES, PARENTS, strict=True):
        paths.append(f"{paths[parent]}/{name}" if paths else name)
    root = UsdSkel.Root.Define(stage, place)
    prefix = f"{root.GetPrim().GetName()}_" if actor.prefix else ""
    skeleton = UsdSkel.Skeleton.Define(stage, f"{place}/{prefix}Skeleton")
    skeleton.CreateJointsAttr(paths)
    skeleton.CreateBindTransformsAttr(Vt.Matrix4dArray.FromNumpy(translation_matrices(armature.bind)))
    skeleton.CreateRestTransformsAttr(Vt.Matrix4dArray.FromNumpy(translation_matrices(armature.bind_offsets)))

    animation = UsdSkel.Animation.Define(stage, skeleton.GetPath().AppendChild("Motion"))
    animation.CreateJointsAttr(paths)
    animation.CreateScalesAttr([Gf.Vec3h(1, 1, 1)] * len(paths))
    UsdSkel.BindingAPI.Apply(skeleton.GetPrim()).CreateAnimationSourceRel().SetTargets([animation.GetPath()])
    translations, rotations = animation.CreateTranslationsAttr(), animation.CreateRotationsAttr()
    extent = root.CreateExtentAttr()
    poses = armature.local_translations, matrix_to_xyzw(armature.local_rotations).astype(np.float32)
    for time, offsets, xyzw, joints in zip(times, *poses, armature.positions, strict=True):
        translations.Set(_vectors(offsets), time)
        rotations.Set(Vt.QuatfArray.FromNumpy(xyzw), time)
        extent.Set(_bounds(joints, REACH * armature.scale), time)

    binding = UsdSkel.BindingAPI.Apply(_add_mannequin(stage, place, prefix, actor).GetPrim())
    binding.CreateSkeletonRel().SetTargets([skeleton.GetPath()])
    binding.CreateGeomBindTransformAttr(Gf.Matrix4d(1))
    joints, weights = actor.mesh.influences()
    binding.CreateJointIndicesPrimvar(False, INFLUENCES).Set(_integers(joints))
    binding.CreateJointWeightsPrimvar(False, INFLUENCES).Set(
        Vt.FloatArray.FromNumpy(weights.astype(np.float32).ravel())
    )


def _add_mannequin(stage: Usd.Stage, place: str, prefix: str, actor: SceneActor) -> UsdGeom.Mesh:
    mesh = actor.mesh
    figure = _add_mesh(stage, f"{place}/{prefix}Mannequin", mesh.vertices, mesh.triangles)
    figure.CreateNormalsAttr(_vectors(mesh.normals))
    binding = UsdShade.MaterialBindingAPI.Apply(figure.GetPrim())
    for index, (name, colour) in enumerate(actor.colours.items()):
        faces = binding.CreateMaterialBindSubset(name, _integers(np.flatnonzero(mesh.materials == index)))
        UsdShade.MaterialBindingAPI.Apply(faces.GetPrim()).Bind(_add_material(stage, prefix + name, colour))
    binding.SetMaterialBindSubsetsFamilyType(UsdGeom.Tokens.partition)
    return figure


def _add_mesh(stage: Usd.Stage, place: str, vertices: Array, triangles: Array) -> UsdGeom.Mesh:
    mesh = UsdGeom.Mesh.Define(stage, place)
    mesh.CreatePointsAttr(_vectors(vertices))
    mesh.CreateExtentAttr(_bounds(vertices))
    mesh.CreateFaceVertexCountsAttr(_integers(np.full(len(triangles), 3)))
    mesh.CreateFaceVertexIndicesAttr(_integers(triangles))
    mesh.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    return mesh


def _add_material(stage: Usd.Stage, name: str, colour: Colour) -> UsdShade.Material:
    material = UsdShade.Material.Define(stage, f"/Shot/Materials/{name}")
    shader = UsdShade.Shader.Define(stage, material.GetPath().AppendChild("Surface"))
    shader.CreateIdAttr("UsdPreviewSurface")
    shader.CreateInput("diffuseColor", Sdf.ValueTypeNames.Color3f).Set(Gf.Vec3f(*linear(colour)))
    shader.CreateInput("roughness", Sdf.ValueTypeNames.Float).Set(ROUGHNESS)
    material.CreateSurfaceOutput().ConnectToSource(shader.ConnectableAPI(), "surface")
    return material


def _integers(values: Array) -> Vt.IntArray:
    return Vt.IntArray.FromNumpy(values.astype(np.int32).ravel())


def _vectors(vectors: Array) -> Vt.Vec3fArray:
    return Vt.Vec3fArray.FromNumpy(np.ascontiguousarray(vectors, np.float32))


def _bounds(points: Array, margin: float = 0.0) -> Vt.Vec3fArray:
    return _vectors(np.array([points.min(axis=0) - margin, points.max(axis=0) + margin]))


if __name__ == "__main__":
    write_stage(*pickle.load(sys.stdin.buffer))
