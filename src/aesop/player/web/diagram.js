// The strokes that explain a shot from outside: paths, the frustum and the pins.

import { add, atHeight, fromView, length, scale, slopes, subtract } from "geometry";

const PATH = [0.33, 0.72, 1];
const PIN = [1, 0.76, 0.25];
const GUIDE = [0.86, 0.9, 0.96];
const PATH_SECONDS = 20; // of a longer take, only this much round the playhead is drawn
const PATH_STEPS = 160;
const NEAREST_FRAME = 0.3; // metres
const RECTANGLE = [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]];
const OCTAHEDRON = [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0], [0, 0, -1],
  [0, -1, 0], [0, 0, 1], [-1, 0, 0], [0, 0, -1], [1, 0, 0]];
const PIN_SIZE = 0.014; // of its distance from the observer

const stroke = (points, colour, opacity, width) => ({ points, colour: [...colour, opacity], width });

export function diagram(shot, frame, observer) {
  const lens = shot.lens(frame);
  const onFloor = (point) => atHeight(point, shot.floor);
  const strokes = [];
  for (const frames of pathFrames(shot, frame)) {
    const path = frames.map((at) => shot.lens(at).position);
    const here = frame >= frames[0] && frame < frames.at(-1) + 1 ? [lens.position] : [];
    const done = frames.filter((at) => at <= frame).length;
    const pelvises = frames.map((at) => shot.pelvises(at));
    strokes.push(
      ...shot.cast.figures.map((_, actor) => stroke(pelvises.map((all) => onFloor(all[actor])), GUIDE, 0.25, 1.5)),
      stroke(path.map(onFloor), PATH, 0.3, 1),
      stroke([...here, ...path.slice(done)], PATH, 0.55, 2),
      stroke([...path.slice(0, done), ...here], PATH, 1, 3),
    );
  }
  for (const pinned of shot.pins) {
    const { position } = shot.lens(pinned);
    const size = PIN_SIZE * length(subtract(position, observer.position));
    strokes.push(stroke(OCTAHEDRON.map((corner) => add(position, scale(corner, size))), PIN, 1, 1.5));
  }
  const corners = frameCorners(shot, frame);
  return [
    ...strokes,
    stroke([lens.position, onFloor(lens.position)], PATH, 0.3, 1),
    stroke(corners, GUIDE, 0.75, 1.25),
    ...corners.slice(1).map((corner) => stroke([lens.position, corner], GUIDE, 0.35, 1)),
  ];
}

/** The closed outline of the picture, where it cuts through the subject. */
export function frameCorners(shot, frame) {
  const lens = shot.lens(frame);
  const depth = Math.max(lens.focus, NEAREST_FRAME);
  const [width, height] = slopes(lens.fov, shot.aspect);
  return RECTANGLE.map(([x, y]) => fromView(lens, scale([x * width, y * height, -1], depth)));
}

/** Frames to draw the path through, as one list for each stretch between cuts. They stay put as the playhead moves. */
function pathFrames(shot, frame) {
  const span = Math.min(Math.round(PATH_SECONDS * shot.fps), shot.last);
  const first = Math.round(Math.min(Math.max(frame - span / 2, 0), shot.last - span));
  const step = Math.max(Math.ceil(span / PATH_STEPS), 1);
  const bounds = [first, ...shot.cuts.filter((cut) => cut > first && cut <= first + span), first + span + 1];
  return bounds.slice(1).map((end, i) => {
    const frames = [bounds[i]];
    for (let at = (Math.floor(bounds[i] / step) + 1) * step; at < end - 1; at += step) frames.push(at);
    return [...frames, end - 1];
  });
}
