"""The stages of a run, in order. A finished stage is skipped, and an unfinished one resumes."""

from collections.abc import Callable, Collection
from functools import partial

from aesop.errors import AesopError
from aesop.research.networks.export import export_networks
from aesop.research.training.actions import inherit_actions, train_actions
from aesop.research.training.autoencoders import train_camera_autoencoder, train_human_autoencoder
from aesop.research.training.camera_flow import CameraTraining
from aesop.research.training.human_flow import train_human_flow
from aesop.research.training.processes import accelerator, once
from aesop.research.training.run import Run
from aesop.spec.text.encoder import is_minilm

PHASES = ("base", "dpa", "matched", "ipa")


def train(run: Run, only: Collection[str] = ()) -> None:
    """Train every stage, or `only` those named. The control phase `matched` runs only when it is named."""
    camera, phases = CameraTraining(run), ("house",) if run.preset.house else PHASES
    stages: dict[str, Callable[[], None]] = {
        "human_autoencoder": partial(train_human_autoencoder, run),
        "camera_autoencoder": partial(train_camera_autoencoder, run),
        "human_flow": partial(train_human_flow, run),
        "action_reader": partial(train_actions, run),
    } | {name: partial(camera.train, name, getattr(run.preset, name)) for name in phases}
    if unknown := set(only) - stages.keys():
        raise AesopError(f"there is no stage {min(unknown)!r}; the stages are {', '.join(stages)}")
    if run.preset.house:
        _inherit(run)
    for name, stage in stages.items():
        wanted = name in only if only else name != "matched"
        if wanted and not run.networks.path(f"phases/{name}" if name in phases else name).exists():
            stage()
    if (last := run.networks.path(f"phases/{phases[-1]}")).exists():
        run.copy(last, "camera_flow")
        if is_minilm(run.preset.model.text_encoder):  # any other needs PyTorch anyway
            once(lambda: export_networks(run.networks))


def _inherit(run: Run) -> None:
    """Take over the networks of the model that is being tuned, so that their stages count as finished."""
    done = run.networks.path("phases/start").exists()
    accelerator().wait_for_everyone()
    if not done:
        for name in ("human_autoencoder", "camera_autoencoder", "human_flow"):
            run.copy(run.recipe.start_folder / f"{name}.safetensors", name)
        inherit_actions(run)
        run.copy(run.recipe.start_folder / "camera_flow.safetensors", "phases/start")
