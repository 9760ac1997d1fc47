"""Field of view as a focal length on a sensor."""

import numpy as np

from aesop.geometry.arrays import Array

USUAL_SENSOR = 36.0  # millimetres across the longer side of the frame
SENSOR_RANGE = (1, 200)


def film_back_mm(sensor: float, aspect: float) -> tuple[float, float]:
    """Width and height of the image on a sensor that measures `sensor` mm across the frame's longer side."""
    return sensor * min(aspect, 1), sensor / max(aspect, 1)


def focal_length_mm(fov_y: Array, sensor: float, aspect: float) -> Array:
    return film_back_mm(sensor, aspect)[1] / (2 * np.tan(fov_y / 2))


def field_of_view(focal_mm: float, sensor: float, aspect: float) -> float:
    """The vertical field of view, in radians, of a lens."""
    return float(2 * np.arctan(film_back_mm(sensor, aspect)[1] / (2 * focal_mm)))
