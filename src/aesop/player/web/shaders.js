// The vertex and fragment shader of each thing that the renderer draws.

import { JOINTS } from "shot";

export const NEAR = 0.02; // metres; there is no far plane
export const SHADOW_PARTS = 12;
const SHADOW_LIFT = 0.1; // metres

const VIEW = `
uniform vec3 eye;
uniform mat3 axes;
uniform vec2 slopes;
vec4 project(vec3 point) {
  vec3 seen = (point - eye) * axes;
  return vec4(seen.xy / slopes, -seen.z - ${2 * NEAR}, -seen.z);
}`;

const CORNER = "vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);";

// A chequered floor that fades into haze, under a dome of faint lines that show a turn when no floor is in view.
const backdrop = [
  `${VIEW}
  out vec3 ray;
  void main() {
    ${CORNER}
    gl_Position = vec4(2. * corner - 1., 0, 1);
    ray = axes * vec3(gl_Position.xy * slopes, -1);
  }`,
  `uniform vec3 overFloor, haze, zenith, ground;
  uniform float visibility, chequer, dome;
  in vec3 ray;
  out vec4 colour;
  void main() {
    float fall = max(-ray.y, 1e-6);
    vec2 reach = overFloor.y * ray.xz / fall, at = overFloor.xz + reach;
    vec2 footprint = fwidth(at) + 1e-6;
    vec3 spread = fwidth(ray);
    if (ray.y < 0.) {
      vec2 stripes = clamp((.5 - abs(mod(at + .5, 2.) - 1.)) * 2. / footprint, -1., 1.);
      float clearness = 1. / (1. + dot(reach, reach) / (visibility * visibility));
      colour = vec4(mix(haze, ground + chequer * stripes.x * stripes.y, clearness), 1);
    } else {
      float level = length(ray.xz), rise = ray.y / length(ray);
      vec2 turns = vec2(atan(ray.x, ray.z), atan(ray.y, level)) / radians(10.);
      vec2 pixels = abs(fract(turns + .5) - .5) * radians(10.) * vec2(level, length(ray)) / length(spread);
      float line = max(1. - 1.4 * min(pixels.x, pixels.y), 0.) * min(12. * rise, 1.);
      colour = vec4(mix(haze, zenith, rise / (rise + .35)) + dome * line, 1);
    }
  }`,
];

// Each part of the body is a capsule laid on the floor along the sun, which blurs with its height.
const shadow = [
  `${VIEW}
  uniform vec3 low, high;
  out vec2 at;
  void main() {
    ${CORNER}
    at = mix(low.xz, high.xz, corner);
    // Brought towards the eye, it looks the same, and still shows on a set whose own floor is a little higher.
    gl_Position = project(mix(vec3(at.x, low.y, at.y), eye, min(${SHADOW_LIFT} / (eye.y - low.y), .8)));
  }`,
  `uniform vec4 ends[${SHADOW_PARTS}];
  uniform vec3 sizes[${SHADOW_PARTS}]; // the radius, and the height of each end
  in vec2 at;
  out vec4 colour;
  void main() {
    float dark = 0.;
    for (int i = 0; i < ${SHADOW_PARTS}; i++) {
      vec2 along = ends[i].zw - ends[i].xy, offset = at - ends[i].xy;
      float share = clamp(dot(offset, along) / (dot(along, along) + 1e-8), 0., 1.);
      float blur = .03 + .06 * mix(sizes[i].y, sizes[i].z, share);
      dark += (1. - dark) * smoothstep(-blur, blur, sizes[i].x - length(offset - share * along));
    }
    colour = vec4(.03, .04, .09, .34 * dark);
  }`,
];

const solid = [
  `${VIEW}
  uniform vec4 rotations[${JOINTS}];
  uniform vec4 placements[${JOINTS}]; // a shift and a scale
  in vec3 vertex, normal;
  in vec4 joints, weights;
  out vec3 facing, towardsEye;
  vec3 rotate(vec4 q, vec3 v) { return v + 2. * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
  void main() {
    vec3 point = facing = vec3(0);
    vec4 shares = weights / dot(weights, vec4(1));
    for (int i = 0; i < 4 && shares[i] > 0.; i++) {
      vec4 rotation = rotations[int(joints[i])], placement = placements[int(joints[i])];
      point += shares[i] * (placement.w * rotate(rotation, vertex) + placement.xyz);
      facing += shares[i] * rotate(rotation, normal);
    }
    towardsEye = normalize(eye - point);
    gl_Position = project(point);
  }`,
  `uniform vec3 sun, paint;
  in vec3 facing, towardsEye;
  out vec4 colour;
  void main() {
    vec3 n = normalize(facing);
    float front = max(dot(n, towardsEye), 0.), rim = (1. - front) * (1. - front) * (1. - front);
    float light = .2 + .1 * n.y + .24 * front + .56 * max((dot(n, sun) + .15) / 1.15, 0.);
    colour = vec4(sqrt(paint * paint * light + rim * vec3(.035, .045, .06)), 1);
  }`,
];

// The set has flat faces. It is drawn in two parts: what is cut away, so that an observer can see in, and the rest.
const set = [
  `${VIEW}
  in vec3 vertex;
  out vec3 offset;
  void main() {
    offset = vertex - eye;
    gl_Position = project(vertex);
  }`,
  `uniform vec3 sun, stone, haze, overFloor;
  uniform vec4 cutPlane; // what lies nearer than this is cut away, down to the lower of the two heights
  uniform vec2 cutHeights; // all above the higher is cut away
  uniform float opacity, visibility, tile, chequer;
  in vec3 offset;
  out vec4 colour;
  void main() {
    vec3 n = normalize(cross(dFdx(offset), dFdy(offset)));
    bool isCut = offset.y > (dot(offset, cutPlane.xyz) < cutPlane.w ? cutHeights.x : cutHeights.y);
    // A faint chequer shows how the camera moves past a plain wall. It fades before it could shimmer.
    vec3 at = overFloor + offset / tile, footprint = fwidth(at) + 1e-6;
    vec3 stripes = clamp((.5 - abs(mod(at + .5, 2.) - 1.)) * 2. / footprint, -1., 1.) / (1. + 4. * footprint);
    stripes = mix(stripes, vec3(1), step(.9, abs(n)));
    bool isCeiling = offset.y > cutHeights.y && abs(n.y) > .7;
    if (isCut != (opacity < 1.) || isCeiling) discard;
    float light = .56 + .12 * n.y + .24 * dot(n, sun) + .16 * abs(dot(n, normalize(offset)));
    light *= 1. + 2. * chequer * stripes.x * stripes.y * stripes.z;
    float clearness = 1. / (1. + dot(offset, offset) / (visibility * visibility));
    colour = vec4(mix(haze, stone * sqrt(light), clearness), opacity);
  }`,
];

// Strokes arrive projected. `across` is the distance from the stroke's middle and its half-width, in pixels.
const strokes = [
  `in vec4 projected, tint;
  in vec2 across;
  out vec4 ink;
  out vec3 edge;
  void main() {
    gl_Position = projected;
    ink = tint;
    edge = vec3(across, 1) * projected.w;
  }`,
  `in vec4 ink;
  in vec3 edge;
  out vec4 colour;
  void main() {
    colour = vec4(ink.rgb, ink.a * clamp((edge.y - abs(edge.x)) / edge.z, 0., 1.));
  }`,
];

export const SHADERS = { backdrop, set, shadow, solid, strokes };
