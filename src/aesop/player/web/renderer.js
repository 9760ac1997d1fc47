// Draws the studio, the set, the actors, solids and strokes on a canvas, from any viewpoint.

import { add, atHeight, dot, length, mix, range, rotate, scale, slopes, subtract, toView, unit } from "geometry";
import { Program, Vertices } from "gl";
import { NEAR, SHADERS } from "shaders";
import { HEAD, NECK, PELVIS, SPINE3 } from "shot";

const MOST_PIXEL_RATIO = 2;
const LOWEST_EYE = 0.005; // metres; a camera below the floor still sees one
const MIN_VISIBILITY = 12; // metres at which the floor is half lost in haze
const FINE_PIXELS = 150; // to a metre of the actor, from which the finer mannequin is drawn
const SHADOW_MARGIN = 0.35; // metres round the joints' shadows that a part and its blur may reach
const CUT_HEIGHTS = [0.3, 2.2]; // metres of a set that stay solid for an observer: before the action, and beyond it
const UNCUT = 1e9;
const CUT_OPACITY = 0.12;
// Two joints and a radius at the rest stature: the trunk, the head, then each side's thigh, shin, foot and arm.
const SHADOW_BODY = [
  [0, 9, 0.14], [12, 15, 0.09],
  [1, 4, 0.075], [4, 7, 0.05], [7, 10, 0.05], [16, 18, 0.045], [18, 20, 0.035],
  [2, 5, 0.075], [5, 8, 0.05], [8, 11, 0.05], [17, 19, 0.045], [19, 21, 0.035],
];
const STROKE_CORNERS = [[0, -1], [0, 1], [1, -1], [1, -1], [0, 1], [1, 1]]; // which end, and which side

export class Renderer {
  /** `look` holds the backdrop's colours. `redraw` is called when the canvas has lost its picture. */
  constructor(canvas, look, redraw) {
    Object.assign(this, { canvas, look });
    // The drawing buffer is kept so that the browser's "Save image" gets the picture.
    this.gl = canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
    if (!this.gl) throw new Error("this page needs WebGL 2, which the browser lacks or has turned off");
    this.#prepare();
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#prepare();
      redraw();
    });
    new ResizeObserver(redraw).observe(canvas);
  }

  #prepare() {
    const { gl } = this;
    const programs = Object.entries(SHADERS).map(([name, sources]) => [name, new Program(gl, sources)]);
    this.programs = Object.fromEntries(programs);
    this.meshes = new Map();
    this.lines = new Vertices(this.programs.strokes, { projected: 4, tint: 4, across: 2 });
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** Fit the canvas to its place on the page, at a share of the screen's resolution, and wipe it. */
  clear(sharpness) {
    const { canvas, gl } = this;
    this.pixelRatio = sharpness * Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * this.pixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** The floor, the set and the actors, in `cell` of a grid with `side` rows and columns. Later calls add to it. */
  studio(shot, poses, viewpoint, aspect, { cell = 0, side = 1, cutaway = null } = {}) {
    const { canvas, gl } = this;
    this.size = [Math.ceil(canvas.width / side), Math.ceil(canvas.height / side)];
    gl.viewport((cell % side) * this.size[0], (side - 1 - Math.floor(cell / side)) * this.size[1], ...this.size);
    this.viewpoint = viewpoint;
    const [x, y, z] = viewpoint.position;
    const { floor, tile } = shot;
    this.view = {
      ...this.look,
      tile,
      // Shaders count in tiles from a nearby corner, so that the floor is as sharp far from the origin.
      overFloor: [(x / tile) % 2, Math.max(y - floor, LOWEST_EYE) / tile, (z / tile) % 2],
      eye: viewpoint.position,
      axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]].flatMap((axis) => rotate(viewpoint.rotation, axis)),
      slopes: slopes(viewpoint.fov, aspect),
      sun: shot.sun,
    };
    const visibility = Math.max(MIN_VISIBILITY, 2 * length(subtract(this.view.eye, poses[0][PELVIS].position)));
    this.#layer({ blend: false, depth: false });
    this.#quad(this.programs.backdrop, { visibility: visibility / tile });
    if (shot.set) this.#set(shot, visibility, cutaway, 1);
    poses.forEach((pose, actor) => this.#shadow(shot, shot.cast.figures[actor], pose));
    poses.forEach((pose, actor) => this.#figure(shot.cast, actor, pose));
    if (shot.set && cutaway) this.#set(shot, visibility, cutaway, CUT_OPACITY);
  }

  /** A skinned mesh. Each bone has a rotation, a position and a size. */
  solid(name, mesh, bones) {
    const { gl } = this;
    const { solid } = this.programs;
    this.#bind(name, mesh, solid, { vertex: 3, normal: 3, joints: 4, weights: 4 });
    this.#layer({ blend: false, depth: true, cull: true });
    solid.use({
      ...this.view,
      rotations: bones.flatMap((bone) => bone.rotation),
      placements: bones.flatMap((bone) => [...bone.position, bone.size]),
    });
    let first = 0;
    for (const { colour, corners } of mesh.materials) {
      solid.use({ paint: scale(colour, 1 / 255) });
      gl.drawElements(gl.TRIANGLES, corners, gl.UNSIGNED_SHORT, first * Uint16Array.BYTES_PER_ELEMENT);
      first += corners;
    }
  }

  /** Each stroke is {points, colour: [r, g, b, a], width}, with the width in the page's pixels. */
  strokes(strokes) {
    const [projected, tint, across] = [[], [], []];
    for (const { points, colour, width } of strokes) {
      const half = (width * this.pixelRatio + 1) / 2;
      const seen = points.map((point) => this.#project(point));
      for (let i = 1; i < seen.length; i++) {
        const ends = inFront(seen[i - 1], seen[i]);
        if (!ends) continue;
        const [dx, dy] = [0, 1].map((a) => (ends[1][a] / ends[1][2] - ends[0][a] / ends[0][2]) * this.size[a]);
        const reach = (2 * half) / (Math.hypot(dx, dy) || Infinity);
        for (const [end, sign] of STROKE_CORNERS) {
          const [x, y, depth] = ends[end];
          const out = sign * reach * depth;
          projected.push(x - (out * dy) / this.size[0], y + (out * dx) / this.size[1], depth - 2 * NEAR, depth);
          tint.push(...colour);
          across.push(sign * half, half);
        }
      }
    }
    const { gl } = this;
    const floats = (values) => new Float32Array(values);
    this.lines.fill({ projected: floats(projected), tint: floats(tint), across: floats(across) }, gl.STREAM_DRAW);
    this.#layer({ blend: true, depth: true });
    this.programs.strokes.use({});
    gl.drawArrays(gl.TRIANGLES, 0, across.length / 2);
  }

  #project(point) {
    const [x, y, z] = toView(this.viewpoint, point);
    return [x / this.view.slopes[0], y / this.view.slopes[1], -z];
  }

  /** The mesh stays on the graphics card under `name` until another takes its place. */
  #bind(name, mesh, program, widths) {
    if (!this.meshes.has(name)) this.meshes.set(name, { vertices: new Vertices(program, widths) });
    const kept = this.meshes.get(name);
    if (kept.mesh !== mesh) kept.vertices.fill((kept.mesh = mesh), this.gl.STATIC_DRAW);
    kept.vertices.bind();
  }

  #layer({ blend, depth, cull = false }) {
    const { gl } = this;
    gl[blend ? "enable" : "disable"](gl.BLEND);
    gl[depth ? "enable" : "disable"](gl.DEPTH_TEST);
    gl[cull ? "enable" : "disable"](gl.CULL_FACE);
    gl.depthMask(!blend);
  }

  #figure(cast, actor, pose) {
    const { eye } = this.view;
    const figure = cast.figures[actor];
    const bones = pose.map(({ position, rotation }, joint) => ({
      rotation,
      position: subtract(position, rotate(rotation, figure.bind[joint])),
      size: 1,
    }));
    const head = pose[HEAD].position;
    const eyes = add(head, scale(unit(subtract(head, pose[SPINE3].position)), cast.eyes * figure.scale));
    // A lens at an actor's own eyes must not see their head, which shrinks into the neck.
    if (length(subtract(eye, eyes)) < cast.own_eyes) bones[HEAD] = { ...pose[NECK], size: 0 };
    const pixelsPerMetre = this.size[1] / (2 * this.view.slopes[1] * length(subtract(eye, pose[PELVIS].position)));
    const detail = pixelsPerMetre * figure.scale < FINE_PIXELS ? "coarse" : "fine";
    this.solid(`${detail} ${actor}`, figure.meshes[detail], bones);
  }

  /** `cutaway` has the points that the set must not hide. What would hide them is drawn only at an opacity below 1. */
  #set({ set, floor }, visibility, cutaway, opacity) {
    const { gl } = this;
    const { eye } = this.view;
    const ahead = unit(atHeight(rotate(this.viewpoint.rotation, [0, 0, -1]), 1e-6));
    const farthest = Math.max(...(cutaway ?? [eye]).map((point) => dot(subtract(point, eye), ahead)));
    this.#bind("set", set, this.programs.set, { vertex: 3 });
    this.#layer({ blend: opacity < 1, depth: true });
    this.programs.set.use({
      ...this.view,
      opacity,
      visibility: 2 * visibility,
      cutPlane: [...ahead, farthest],
      cutHeights: CUT_HEIGHTS.map((height) => (cutaway ? floor + height - eye[1] : UNCUT)),
    });
    gl.drawElements(gl.TRIANGLES, set.triangles.length, gl.UNSIGNED_INT, 0);
  }

  #quad(program, uniforms) {
    program.use({ ...this.view, ...uniforms });
    this.gl.bindVertexArray(null);
    this.gl.drawArrays(this.gl.TRIANGLE_STRIP, 0, 4);
  }

  #shadow({ floor, sun }, figure, pose) {
    if (this.view.eye[1] <= floor) return;
    const heights = pose.map(({ position }) => Math.max(position[1] - floor, 0));
    const cast = pose.map(({ position }, joint) => subtract(position, scale(sun, heights[joint] / sun[1])));
    const bound = (pick, margin) => range(3).map((axis) => pick(...cast.map((point) => point[axis])) + margin);
    this.#layer({ blend: true, depth: true });
    this.#quad(this.programs.shadow, {
      low: atHeight(bound(Math.min, -SHADOW_MARGIN * figure.scale), floor),
      high: bound(Math.max, SHADOW_MARGIN * figure.scale),
      ends: SHADOW_BODY.flatMap(([a, b]) => [cast[a][0], cast[a][2], cast[b][0], cast[b][2]]),
      sizes: SHADOW_BODY.flatMap(([a, b, radius]) => [radius * figure.scale, heights[a], heights[b]]),
    });
  }
}

/** The part of a segment between two [x, y, depth] points that lies past the near plane, if any does. */
function inFront(a, b) {
  if (a[2] < NEAR && b[2] < NEAR) return null;
  const crossing = () => mix(a, b, (NEAR - a[2]) / (b[2] - a[2]));
  return [a[2] < NEAR ? crossing() : a, b[2] < NEAR ? crossing() : b];
}
