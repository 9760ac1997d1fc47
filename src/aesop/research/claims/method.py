"""A run's own model as the paper uses it: captions go straight to the flows, and no solver follows."""

from collections.abc import Sequence

from aesop.generation.actors import Performance, perform
from aesop.generation.camera_features import aspect_of, features_to_camera
from aesop.generation.cameras import Query, encode_actor, propose_features
from aesop.generation.networks import Networks
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import FPS, Motion
from aesop.research.evaluation.references import Reference
from aesop.shot import Shot


def film(networks: Networks, references: Sequence[Reference], seeds: Sequence[int], a: float = 1.0) -> list[Shot]:
    """A camera for each reference's actor and caption, at intensity `a`."""
    queries = []
    for reference, seed in zip(references, seeds, strict=True):
        actor, setup = reference.shot.actor, reference.setup
        track = ActorTrack(actor.positions)
        human = actor.latents if isinstance(actor, Performance) else encode_actor(networks, track)
        queries.append(Query(track, human, setup.caption, (), a, seed))
    sampled = zip(queries, propose_features(networks, queries), strict=True)
    return [shot_of(features, query.track.positions) for query, features in sampled]


def shot_of(features: Array, positions: Array) -> Shot:
    """The paper's camera has both fields of view, so it is the flow that chooses the aspect, and frames for it."""
    return Shot(features_to_camera(features, positions), Motion(positions, FPS), aspect_of(features))


def performers(networks: Networks, references: Sequence[Reference], seeds: Sequence[int]) -> list[Performance]:
    """An actor for each reference's action, of its length."""
    actions, seconds = [each.action for each in references], [each.shot.actor.seconds for each in references]
    return perform(networks, actions, seconds, seeds, FPS, strict=False)
