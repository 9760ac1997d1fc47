// A shot as `packet.py` sends it, to be sampled at fractional frames.

import { clamp, mean, mix, range, unit } from "geometry";

export const JOINTS = 22;
export const [PELVIS, SPINE3, NECK, HEAD] = [0, 9, 12, 15];
const USUAL_SENSOR = 36; // millimetres
const CAMERA_WIDTH = 9; // position, rotation, field of view and focus distance
const ARRAYS = {
  float32: Float32Array, uint32: Uint32Array, uint16: Uint16Array,
  int16: Int16Array, int8: Int8Array, uint8: Uint8Array,
};

/** The shot in a packet. `known` is an earlier shot, whose parts the packet may have left out. */
export function unpack(buffer, known) {
  const start = 4 + new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, start - 4));
  const { parts, ...fields } = JSON.parse(text, (_, value) =>
    value?.dtype ? new ARRAYS[value.dtype](buffer, start + value.offset, value.size) : value,
  );
  const part = (name) => parts[name] ?? (fields.digests[name] && known[name]);
  return new Shot({ ...fields, cast: part("cast"), set: part("set") });
}

function row(values, index, width) {
  const found = [];
  for (let i = index * width; found.length < width; i++) found.push(values[i]);
  return found;
}

class Shot {
  constructor(fields) {
    Object.assign(this, fields);
    this.last = this.frames - 1;
    this.seconds = this.frames / this.fps;
  }

  /** The viewpoint of the lens. It holds its pose up to a cut, and never blends across one. */
  lens(frame) {
    const before = Math.floor(frame);
    const after = this.cuts.includes(before + 1) ? before : Math.min(before + 1, this.last);
    const values = mix(row(this.camera, before, CAMERA_WIDTH), row(this.camera, after, CAMERA_WIDTH), frame - before);
    return { position: values.slice(0, 3), rotation: unit(values.slice(3, 7)), fov: values[7], focus: values[8] };
  }

  /** In millimetres, on a sensor of that size. */
  focalLength(frame, sensor = USUAL_SENSOR) {
    return (sensor * this.film_height) / (2 * Math.tan(this.lens(frame).fov / 2));
  }

  /** The number of the beat that a frame lies in. */
  beatAt(frame) {
    return Math.max(this.beats.findLastIndex(({ start }) => start <= frame), 0);
  }

  pelvises(frame) {
    return this.cast.figures.map((figure) => this.#between(figure.positions, 3, frame, PELVIS));
  }

  /** The middle of the actors. */
  centre(frame) {
    return mean(this.pelvises(frame));
  }

  /** For each actor, every joint's position and rotation, in world axes. */
  poses(frame) {
    return this.cast.figures.map((figure) =>
      range(JOINTS).map((joint) => ({
        position: this.#between(figure.positions, 3, frame, joint),
        rotation: unit(this.#between(figure.rotations, 4, frame, joint)),
      })),
    );
  }

  /** Up to `most` whole frames, spread from the first to the last. */
  spread(most) {
    const count = Math.min(most, this.frames);
    return range(count).map((i) => Math.round((i * this.last) / Math.max(count - 1, 1)));
  }

  #between(values, width, frame, joint) {
    const lastKey = this.cast.keys - 1;
    const key = clamp((frame * lastKey) / Math.max(this.last, 1), 0, lastKey);
    const [before, after] = [Math.floor(key), Math.ceil(key)].map((at) => row(values, at * JOINTS + joint, width));
    return mix(before, after, key % 1);
  }
}
