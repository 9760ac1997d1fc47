// A shot as `packet.py` sends it, to be sampled at fractional frames.

import { clamp, mix, range, unit } from "geometry";

export const JOINTS = 22;
export const PELVIS = 0;
const CAMERA_WIDTH = 8; // position, rotation and field of view
const ARRAYS = { float32: Float32Array, int16: Int16Array, uint16: Uint16Array, int8: Int8Array, uint8: Uint8Array };

export function unpack(buffer) {
  const start = 4 + new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, start - 4));
  return JSON.parse(text, (_, value) =>
    value?.dtype ? new ARRAYS[value.dtype](buffer, start + value.offset, value.size) : value,
  );
}

function row(values, index, width) {
  const found = [];
  for (let i = index * width; found.length < width; i++) found.push(values[i]);
  return found;
}

export class Shot {
  /** `figure` is the packet's own, or an earlier packet's when this one left it out. */
  constructor(fields, figure) {
    Object.assign(this, fields, { figure });
    this.last = this.frames - 1;
    this.seconds = this.frames / this.fps;
  }

  /** The viewpoint of the lens. It holds its pose up to a cut, and never blends across one. */
  lens(frame) {
    const before = Math.floor(frame);
    const after = this.cuts.includes(before + 1) ? before : Math.min(before + 1, this.last);
    const values = mix(row(this.camera, before, CAMERA_WIDTH), row(this.camera, after, CAMERA_WIDTH), frame - before);
    return { position: values.slice(0, 3), rotation: unit(values.slice(3, 7)), fov: values[7] };
  }

  focalLength(frame) {
    return this.film_height / (2 * Math.tan(this.lens(frame).fov / 2));
  }

  joint(frame, joint) {
    return this.#between(this.figure.positions, 3, frame, joint);
  }

  /** Every joint's position and rotation, in world axes. */
  pose(frame) {
    return range(JOINTS).map((joint) => ({
      position: this.joint(frame, joint),
      rotation: unit(this.#between(this.figure.rotations, 4, frame, joint)),
    }));
  }

  /** Up to `most` whole frames, spread from the first to the last. */
  spread(most) {
    const count = Math.min(most, this.frames);
    return range(count).map((i) => Math.round((i * this.last) / Math.max(count - 1, 1)));
  }

  #between(values, width, frame, joint) {
    const lastKey = this.figure.keys - 1;
    const key = clamp((frame * lastKey) / Math.max(this.last, 1), 0, lastKey);
    const [before, after] = [Math.floor(key), Math.ceil(key)].map((at) => row(values, at * JOINTS + joint, width));
    return mix(before, after, key % 1);
  }
}
