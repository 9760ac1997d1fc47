"""What a pair must satisfy. The defaults are the paper's; lengths are in metres, and rates are per frame."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PairRules:
    # Change the move on the rig: the follow is kept, the camera re-aims, and turns and zooms count as travel too.
    on_rig: bool = False
    visibility: float = 0.8
    nearest: float = 0.25

    # Direction pairs
    direction_pairs: int = 1_000_000  # at most
    event_frames: int = 45
    same_sign: float = 0.8
    directness: float = 0.6  # net over path
    displacement: float = 0.2
    dolly_share: float = 0.1  # of the starting distance
    response: tuple[float, float] = (0.8, 1.25)
    truck_rise: float = 1e-5
    truck_radial: float = 0.1
    dolly_turn_degrees: float = 0.05
    outscreen_increase: float = 0.05
    feature_error: float = 0.01181
    decoded_response: tuple[float, float] = (0.7, 1.3)  # over the raw response, for each member
    decoded_effect_share: float = 0.7

    # Intensity pairs
    active_sources: int = 8000  # at most
    null_sources: int = 2000
    label_bins: tuple[float, ...] = (0.1, 0.2, 0.3, 0.4)  # over (0, 1), and mirrored over (1, 2)
    labels_tried: int = 8
    source_frames: int = 25
    active_path: float = 0.4118
    active_span: float = 0.15
    largest_step: float = 0.2  # as a share of the path
    null_path: float = 0.1
    path_error: float = 0.08
    speed_error: float = 0.03
    direction_cosine: float = 0.9
    least_change: float = 0.15
    dynamics: tuple[float, float, float] = (0.1416, 0.03499, 0.01315)  # 95th percentile of speed, acceleration, jerk
    farthest: float = 12.7716
    visibility_loss: float = 0.05
    severe_increase: float = 0.03
    decoded_path_error: float = 0.15


# Close-ups hide most joints by design, and a move reversed about its middle frame starts somewhere else.
COMPACT_RULES = PairRules(
    on_rig=True,
    direction_pairs=800,
    same_sign=0.5,  # a move that starts and lands with the action rests before and after
    visibility=0.1,
    truck_radial=0.5,
    dolly_turn_degrees=30,
    outscreen_increase=0.15,
    feature_error=0.03,
    active_sources=9000,
    null_sources=1500,
    label_bins=(0.2, 0.25, 0.3, 0.25),
    active_path=0.2,
    largest_step=0.25,
    least_change=0.02,
    dynamics=(0.5, 0.1, 0.04),
    farthest=60,
    severe_increase=1.0,
)
