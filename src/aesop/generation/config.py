"""The sizes and settings that make a model, and its folder's `config.json`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

from aesop.errors import AesopError
from aesop.spec.text import MINILM
from aesop.storage.versions import Document, StoredFormat

SHIFT = 5.0  # of the paper's noise levels

T = TypeVar("T")


@dataclass(frozen=True)
class AutoencoderConfig:
    latent: int
    width: int
    stride: int = 4  # frames in a token
    whitening: float = 1.0  # see `Whitening.fit`
    linear_path: bool = False  # add a least-squares linear codec, so that the layers need learn only what it misses


@dataclass(frozen=True)
class FlowConfig:
    layers: int
    width: int
    heads: int
    ffn: int = 4
    dropout: float = 0.1
    attends_text: bool = True
    attends_human: bool = False
    cued: bool = False  # each token also gets a vector of cues
    reads_spec: bool = False  # those of a camera flow hold the whole spec, and not only its closed labels
    shared_modulation: bool = False  # one projection of the condition for all the layers
    # Predict the clean latent as shift + gain · (1 − σ) z_σ, so that a still channel is a plain zero.
    predicts_clean: bool = False
    noise_waves: int = 16  # sine and cosine pairs that describe the noise level
    noise_hidden: int = 0  # the hidden width of their MLP; zero for `width`


@dataclass(frozen=True)
class ActionReaderConfig:
    width: int = 128
    layers: int = 3
    heads: int = 4
    most_actions: int = 80  # in a repertoire
    dropout: float = 0.3


@dataclass(frozen=True)
class SamplerConfig:
    steps: int
    guidance: float
    shift: float = SHIFT  # a lower one leaves more steps for fine detail


@dataclass(frozen=True)
class ModelConfig:
    name: str
    human_autoencoder: AutoencoderConfig
    camera_autoencoder: AutoencoderConfig
    human_flow: FlowConfig
    camera_flow: FlowConfig
    human_sampler: SamplerConfig
    camera_sampler: SamplerConfig
    codec: str = "paper"  # one of `CODECS`
    shake_gain: float = 1.0  # a small flow in few steps makes less shake than it was shown
    # Keep open angles level, leave room in a take of several set-ups, and vary some seeds. A house style goes without.
    steers_choices: bool = False
    text_encoder: str = MINILM  # as `load_encoder` takes it
    text_width: int = 384
    action_reader: ActionReaderConfig | None = None  # used where the data gave the model a repertoire

    @property
    def stride(self) -> int:
        return self.human_autoencoder.stride


def model_to_version_2(model: Document) -> Document:
    """A stored `ModelConfig`, from version 1 of config.json or run.json, where it had a prompt reader."""
    model = {name: value for name, value in model.items() if name != "reader"}
    return model | {"codec": "paper-turned"} if model.get("codec", "paper") == "paper" else model


FORMAT = StoredFormat("aesop-model", [lambda content: {"model": model_to_version_2(content["model"])}])


def _from_plain(kind: Any, value: Any) -> Any:
    """Settings of the type `kind` from JSON. A field that was added since they were stored takes its default."""
    if isinstance(value, list):
        return tuple(_from_plain(None, each) for each in value)
    if not isinstance(value, dict):
        return value
    kind = next(iter(get_args(kind)), kind)  # of `Kind | None`
    kinds = get_type_hints(kind)
    return kind(**{name: _from_plain(kinds[name], each) for name, each in value.items()})


def settings_in(path: Path, kind: type[T], plain: object) -> T:
    try:
        return _from_plain(kind, dict(plain))  # type: ignore[call-overload]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AesopError(f"{path} does not hold the settings of an aesop model ({error!r:.200})") from error


def write_config(folder: Path, config: ModelConfig) -> None:
    FORMAT.write(folder / "config.json", {"model": asdict(config)})


def read_config(folder: Path) -> ModelConfig:
    path = folder / "config.json"
    if not path.is_file():
        raise AesopError(f"{folder} is not a model: it has no config.json")
    return settings_in(path, ModelConfig, FORMAT.read(path).get("model"))
