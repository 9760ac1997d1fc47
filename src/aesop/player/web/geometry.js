// Vectors are [x, y, z] and rotations are unit quaternions [x, y, z, w]. A viewpoint is {position, rotation, fov}: it
// looks down its −Z with +Y up, and `fov` is vertical, in radians.

export const add = (a, b) => a.map((value, i) => value + b[i]);
export const subtract = (a, b) => a.map((value, i) => value - b[i]);
export const scale = (a, factor) => a.map((value) => value * factor);
export const mix = (a, b, share) => a.map((value, i) => value + share * (b[i] - value));
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
export const length = (a) => Math.sqrt(dot(a, a));
export const unit = (a) => scale(a, 1 / length(a));
export const mean = (vectors) => scale(vectors.reduce(add), 1 / vectors.length);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const atHeight = ([x, , z], y) => [x, y, z];
export const wrap = (radians) => Math.atan2(Math.sin(radians), Math.cos(radians));

/** Radians from +Z towards +X. */
export const azimuth = ([x, , z]) => Math.atan2(x, z);

export function rotate([x, y, z, w], [a, b, c]) {
  const [s, t, u] = [y * c - z * b + w * a, z * a - x * c + w * b, x * b - y * a + w * c];
  return [a + 2 * (y * u - z * t), b + 2 * (z * s - x * u), c + 2 * (x * t - y * s)];
}

export const unrotate = ([x, y, z, w], vector) => rotate([x, y, z, -w], vector);

/** Turn left by `yaw`, then up by `pitch`. */
export function turned(yaw, pitch) {
  const [sy, cy, sp, cp] = [Math.sin(yaw / 2), Math.cos(yaw / 2), Math.sin(pitch / 2), Math.cos(pitch / 2)];
  return [cy * sp, sy * cp, -sy * sp, cy * cp];
}

/** The rotation that looks the way `rotation` does, with the roll of `other`. */
export function rolledLike([x, y, z, w], other) {
  const half = Math.atan2(rotate(other, [1, 0, 0])[1], rotate(other, [0, 1, 0])[1]) / 2;
  const [s, c] = [Math.sin(half), Math.cos(half)];
  return [c * x + s * y, c * y - s * x, c * z + s * w, c * w - s * z];
}

export const toView = (viewpoint, point) => unrotate(viewpoint.rotation, subtract(point, viewpoint.position));
export const fromView = (viewpoint, point) => add(viewpoint.position, rotate(viewpoint.rotation, point));

/** Half the picture's width and height at a depth of one. */
export const slopes = (fov, aspect) => [aspect * Math.tan(fov / 2), Math.tan(fov / 2)];
