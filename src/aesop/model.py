"""A trained model: a sentence and an actor in, a shot out."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from aesop.arrays import Array
from aesop.body import skeleton as sk
from aesop.body.features import FPS, LONGEST_CLIP, features_to_positions, positions_to_features
from aesop.body.grounding import ground
from aesop.body.motion import Motion
from aesop.brief import OPEN, Brief
from aesop.camera import cues, measures
from aesop.camera.finish import finish
from aesop.camera.rig import Rig, rig_to_camera
from aesop.camera.stage import Stage
from aesop.camera.track import Camera
from aesop.conditioning import CameraRow, camera_conditions, human_conditions
from aesop.errors import AesopError
from aesop.networks.sampler import sample
from aesop.noise import ACTOR, CAMERA, seeded_noise
from aesop.parts import Parts
from aesop.request import Request, check_length, check_prompt, check_range, parse_aspect
from aesop.shot import Shot

SHIPPED = Path(__file__).parent / "weights"


class Model:
    def __init__(self, folder: Path = SHIPPED, device: str = "cpu") -> None:
        self.parts = Parts(folder, device)

    def camera(
        self,
        motion: Motion,
        prompt: str,
        *,
        intensity: float = 1.0,
        seed: int = 0,
        aspect: float | str = 16 / 9,
        fps: float | None = None,
        guidance: float | None = None,
        raw: bool = False,
    ) -> Shot:
        """A camera for every frame of `motion`, which is left as it is unless `fps` resamples it.

        `intensity`, from 0 to 2, scales the move. `raw` skips the finish.
        """
        request = Request(prompt, intensity, seed, parse_aspect(aspect), fps, guidance, raw)
        if not isinstance(motion, Motion):
            raise AesopError(f"motion must come from aesop.read_motion, not be a {type(motion).__name__}")
        check_length(motion.seconds, fps or motion.fps)
        return self._shoot(motion.resampled(fps or motion.fps), request)

    def generate(
        self,
        action: str,
        prompt: str,
        *,
        seconds: float = 6.0,
        intensity: float = 1.0,
        seed: int = 0,
        aspect: float | str = 16 / 9,
        fps: float | None = None,
        guidance: float | None = None,
        raw: bool = False,
    ) -> Shot:
        """An actor who performs `action`, and a camera. Nothing asked of the camera changes the actor."""
        request = Request(prompt, intensity, seed, parse_aspect(aspect), fps, guidance, raw)
        check_prompt("action", action)
        check_range("seconds", seconds)
        actor, latents = self._perform(action, seconds, seed, fps or FPS)
        shot = self._shoot(actor, request, latents)
        return replace(shot, request={"action": action, "seconds": float(seconds)} | shot.request)

    @torch.inference_mode()
    def _perform(self, action: str, seconds: float, seed: int, fps: float) -> tuple[Motion, Tensor]:
        """The actor, and the latents that they were decoded from."""
        parts, frames = self.parts, round(seconds * FPS)
        sampler, tokens = parts.config.human_sampler, -(-frames // parts.config.stride)
        told = _told(sampler.guidance)
        given = human_conditions(
            parts, np.full(len(told), tokens), parts.text_encoder.encode([action]) * len(told), told
        )
        noise = parts.tensor(seeded_noise(seed, ACTOR, tokens, parts.human_flow.latent)[None])
        latents = sample(parts.human_flow, noise, given, sampler)
        features = parts.human_autoencoder.decode(latents)[0, :frames].double().cpu().numpy()
        decoded = Motion(features_to_positions(features), FPS).resampled(fps)
        return Motion(ground(decoded.positions, fps), fps), latents

    @torch.inference_mode()
    def _shoot(self, actor: Motion, request: Request, human: Tensor | None = None) -> Shot:
        parts = self.parts
        # The networks and the finish know one size of actor, on a floor at zero.
        scale, floor = actor.stature / sk.REST_STATURE, np.array([0, actor.floor, 0])
        usual = actor.standardised()
        seen = Stage(usual.resampled(FPS).positions)
        stage = seen if actor.fps == FPS else Stage(usual.positions, actor.fps)
        if human is None:
            human = parts.human_autoencoder.encode(parts.tensor(positions_to_features(seen.positions)[None]))
        text = parts.text_encoder.encode([request.prompt])[0]
        brief = parts.reader.read(parts.tensor(text)) if parts.config.reader else Brief()
        guidance = parts.config.camera_sampler.guidance if request.guidance is None else request.guidance

        rig = self._sample_rig(seen, human, text, brief, request, guidance).stretched(len(actor), FPS / actor.fps)
        rig, notes = (rig, []) if request.raw else finish(rig, stage, request.aspect)
        camera = rig_to_camera(rig, stage)
        if not np.isfinite(camera.position).all():
            raise AesopError(f"the model in {parts.folder} gave no usable camera for this motion")
        notes += _unmet(brief, camera, stage) if parts.config.reader else []
        asked = {"prompt": request.prompt, "intensity": float(request.intensity), "guidance": float(guidance)}
        return Shot(
            replace(camera, position=camera.position * scale + floor),
            actor,
            float(request.aspect),
            asked | {"raw": bool(request.raw)},
            int(request.seed),
            parts.config.name,
            tuple(notes),
        )

    def _sample_rig(
        self, stage: Stage, human: Tensor, text: Array, brief: Brief, request: Request, guidance: float
    ) -> Rig:
        parts, config = self.parts, self.parts.config
        frames, at = len(stage), cues.token_frames(len(stage), config.stride)
        if frames > LONGEST_CLIP and config.codec == "rig":
            # A rig rides on the actor, so a longer take can be planned on an even selection of its moments.
            frames = LONGEST_CLIP
            chosen = np.linspace(0, len(at) - 1, -(-frames // config.stride)).round().astype(int)
            at, human = at[chosen], human[:, chosen]
        elif frames > LONGEST_CLIP:
            raise AesopError(f"this model takes motions of up to {LONGEST_CLIP // FPS} s")
        progress = cues.token_frames(frames, config.stride) / max(frames - 1, 1)
        cued = np.hstack([
            cues.brief_cues(brief, progress),
            cues.stage_cues(stage, request.aspect, at, progress, frames / FPS),
            np.zeros((len(at), cues.LENS_WIDTH + cues.PIN_WIDTH)),
        ])  # fmt: skip
        told = _told(guidance)
        row = CameraRow(human[0].cpu().numpy(), cued, np.full(len(at), request.intensity), text)
        given = camera_conditions(parts, [row] * len(told), told)
        noise = parts.tensor(seeded_noise(request.seed, CAMERA, len(at), parts.camera_flow.latent)[None])
        latents = sample(parts.camera_flow, noise, given, replace(config.camera_sampler, guidance=guidance))
        features = parts.camera_autoencoder.decode(latents, human)[0, :frames].double().cpu().numpy()
        rig = parts.codec.decode(features, stage, request.aspect, frames)
        return replace(rig, shake=config.shake_gain * rig.shake)


def _told(guidance: float) -> Array:
    """Which rows of the sampler's batch get the prompt."""
    return np.array([True] if guidance == 1 else [True, False])


def _unmet(brief: Brief, camera: Camera, stage: Stage) -> list[str]:
    """Notes on what the model itself could not give."""
    if brief == Brief():
        return ["found nothing about the camera in the prompt, so this is a plain shot"]
    height = float(np.median(measures.frame_heights(camera, stage.positions)))
    if brief.size == OPEN or brief.end_size != OPEN or height <= measures.SIZES[brief.size][1]:
        return []
    return [f"the actor moves too much for the size asked; the frame is {height:.1f} m high to keep them in view"]
