// The observer of the scene: placed to hold the shot, until the user moves it.

import {
  add, atHeight, azimuth, clamp, length, mean, mix, range, rotate, scale, slopes, subtract, toView, turned,
  unrotate, wrap,
} from "geometry";
import { frameCorners } from "diagram";

const FOV = 0.66;
const PITCH = -0.4;
const OBLIQUE = 0.95; // radians from the line of sight, which shows both a dolly and a truck
const FILL = 0.8; // share of the picture that the action spans when it is fitted
const MAX_FILL = 0.9;
const MAX_RETREAT = 2.2; // how much farther a fixed view may stand than one that travels with the actor
const MAX_SLACK = 1.35; // how much farther than need be the view may stay, so that it holds still under a slider
const FIT_FRAMES = 32;
const FOLLOW_SECONDS = 1.5;
const GLIDE_SECONDS = 0.3;
const TURN_RATE = 0.006; // radians a pixel
const ZOOM_RATE = 0.0012; // of the distance, for each pixel scrolled
const LINE_PIXELS = 30;
const DISTANCES = [0.2, 500];
const STEEPEST = 1.55;
const LOWEST = 0.05; // metres above the floor

export class Orbit {
  #place = null; // {target, yaw, pitch, distance}; the target counts from the anchor
  #glide = null;
  #isMoved = false;
  #travels = false;
  #pointers = new Map();

  constructor(canvas, redraw) {
    Object.assign(this, { canvas, redraw });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    });
    canvas.addEventListener("lostpointercapture", (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#zoom(Math.exp(ZOOM_RATE * event.deltaY * (event.deltaMode ? LINE_PIXELS : 1)));
    }, { passive: false });
  }

  get aspect() {
    return Math.max(this.canvas.clientWidth, 1) / Math.max(this.canvas.clientHeight, 1);
  }

  get isGliding() {
    return this.#glide !== null;
  }

  /** Take on a new shot. The view stays if the user placed it, or if it still holds the action well. */
  watch(shot) {
    const isNewActor = shot.cast !== this.shot?.cast;
    this.shot = shot;
    if (isNewActor) {
      this.#place = null;
      this.reset();
    } else this.refit();
  }

  refit() {
    if (!this.shot || this.#isMoved) return;
    const place = this.#glide?.to ?? this.#place;
    const points = this.#points(this.#travels);
    const viewpoint = placed(place);
    const halves = slopes(FOV, this.aspect);
    const isHeld = points.every((point) => {
      const seen = toView(viewpoint, point);
      return halves.every((half, axis) => Math.abs(seen[axis]) < -MAX_FILL * half * seen[2]);
    });
    const isTight = place.distance < MAX_SLACK * this.#fitted(points, place.yaw).distance;
    const isOblique = Math.abs(Math.abs(wrap(place.yaw - this.#sight())) - OBLIQUE) < OBLIQUE / 2;
    if (!(isHeld && isTight && isOblique)) this.reset();
  }

  /** Go to a view that holds the actor and the camera. It stands still unless they travel far. */
  reset() {
    const sight = this.#sight();
    const side = this.#place && wrap(this.#place.yaw - sight) < 0 ? -1 : 1;
    const [fixed, travelling] = [false, true].map((on) => this.#fitted(this.#points(on), sight + side * OBLIQUE));
    const travels = fixed.distance > MAX_RETREAT * travelling.distance;
    if (travels !== this.#travels) this.#place = null;
    [this.#travels, this.#isMoved] = [travels, false];
    this.#go(travels ? travelling : fixed);
  }

  /** Stand where the lens is, turning about the point that it looks at. */
  standAtLens(frame) {
    const { position, rotation, focus } = this.shot.lens(frame);
    const back = rotate(rotation, [0, 0, 1]);
    const distance = Math.max(focus, DISTANCES[0]);
    const target = subtract(subtract(position, scale(back, distance)), this.#anchor(frame, this.#travels));
    this.#isMoved = true;
    this.#go({ target, distance, yaw: azimuth(back), pitch: -Math.asin(clamp(back[1], -1, 1)) });
  }

  viewpoint(frame) {
    if (this.#glide) {
      const { from, to, start } = this.#glide;
      const progress = Math.min((performance.now() - start) / 1000 / GLIDE_SECONDS, 1);
      const [yaw, pitch, distance, ...target] = mix(
        [to.yaw + wrap(from.yaw - to.yaw), from.pitch, from.distance, ...from.target],
        [to.yaw, to.pitch, to.distance, ...to.target],
        1 - (1 - progress) ** 3,
      );
      this.#place = { yaw, pitch, distance, target };
      if (progress === 1) this.#glide = null;
    }
    const viewpoint = placed(this.#place);
    const position = add(viewpoint.position, this.#anchor(frame, this.#travels));
    return { ...viewpoint, position: atHeight(position, Math.max(position[1], this.shot.floor + LOWEST)) };
  }

  #go(to) {
    this.#glide = this.#place && { from: this.#place, to, start: performance.now() };
    this.#place ??= to;
    this.redraw();
  }

  #move(change) {
    if (!this.shot) return;
    this.#place = { ...this.#place, ...change(this.#place) };
    [this.#glide, this.#isMoved] = [null, true];
    this.redraw();
  }

  #zoom(factor) {
    this.#move(({ distance }) => ({ distance: clamp(distance * factor, ...DISTANCES) }));
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const now = [event.clientX, event.clientY];
    const [dx, dy] = scale(subtract(now, before), 1 / this.#pointers.size);
    const other = [...this.#pointers.values()].find((point) => point !== before);
    this.#pointers.set(event.pointerId, now);
    if (other) this.#zoom((length(subtract(before, other)) + 1) / (length(subtract(now, other)) + 1));
    if (other || event.shiftKey || event.buttons > 1) {
      const metres = (2 * Math.tan(FOV / 2)) / this.canvas.clientHeight;
      this.#move(({ target, yaw, pitch, distance }) => ({
        target: add(target, rotate(turned(yaw, pitch), scale([-dx, dy, 0], metres * distance))),
      }));
    } else {
      this.#move(({ yaw, pitch }) => ({
        yaw: yaw - TURN_RATE * dx,
        pitch: clamp(pitch - TURN_RATE * dy, -STEEPEST, STEEPEST),
      }));
    }
  }

  /** The direction in which the camera mostly lies from the actor. */
  #sight() {
    const { shot } = this;
    return azimuth(mean(shot.spread(FIT_FRAMES).map((at) => subtract(shot.lens(at).position, shot.centre(at)))));
  }

  #anchor(frame, travels) {
    if (!travels) return [0, 0, 0];
    const around = range(9).map((i) => frame + (i / 4 - 1) * FOLLOW_SECONDS * this.shot.fps);
    return atHeight(mean(around.map((at) => this.shot.centre(at))), 0);
  }

  /** What the view must hold, counted from the anchor. */
  #points(travels) {
    const { shot } = this;
    const reach = 1.1 * shot.cast.figures[0].scale;
    return shot.spread(FIT_FRAMES).flatMap((at) => {
      const lens = shot.lens(at).position;
      const points = [add(lens, [0, 0.3 * reach, 0]), atHeight(lens, shot.floor)];
      for (const pelvis of shot.pelvises(at)) points.push(add(pelvis, [0, reach, 0]), atHeight(pelvis, shot.floor));
      points.push(...frameCorners(shot, at).map((corner) => mix(shot.centre(at), corner, 0.7)));
      const anchor = this.#anchor(at, travels);
      return points.map((point) => subtract(point, anchor));
    });
  }

  /** The nearest place from which a view turned by `yaw` holds the points. */
  #fitted(points, yaw) {
    const rotation = turned(yaw, PITCH);
    const local = points.map((point) => unrotate(rotation, point));
    const [across, up] = slopes(FOV, this.aspect).map((half, axis) => {
      const high = Math.max(...local.map((point) => point[axis] + FILL * half * point[2]));
      const low = Math.min(...local.map((point) => point[axis] - FILL * half * point[2]));
      return { middle: (high + low) / 2, back: (high - low) / (2 * FILL * half) };
    });
    const depth = mean(local)[2];
    const distance = Math.max(across.back - depth, up.back - depth, DISTANCES[0]);
    return { target: rotate(rotation, [across.middle, up.middle, depth]), yaw, pitch: PITCH, distance };
  }
}

function placed({ target, yaw, pitch, distance }) {
  const rotation = turned(yaw, pitch);
  return { position: add(target, rotate(rotation, [0, 0, distance])), rotation, fov: FOV };
}
