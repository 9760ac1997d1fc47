// The scene beside the view through the lens. Nothing is drawn until something changes.

import { diagram } from "diagram";
import { $, element } from "dom";
import { length, rolledLike, scale, subtract } from "geometry";
import { Orbit } from "orbit";
import { Pace } from "pace";
import { Renderer } from "renderer";
import { Transport } from "transport";

const rgb = (...bytes) => scale(bytes, 1 / 255);
const look = (ground, haze, zenith, stone, chequer, dome) => ({ ground, haze, zenith, stone, chequer, dome });
const LIT = look(rgb(193, 199, 208), rgb(171, 177, 186), rgb(116, 122, 133), rgb(214, 207, 196), 0.028, -0.04);
const DIM = look(rgb(78, 86, 101), rgb(30, 35, 46), rgb(16, 19, 26), rgb(112, 116, 126), 0.016, 0.03);
const PROP_SIZE = 0.07; // of its distance from the observer, so that the camera is as easy to see in any shot
const PROP_CLEARANCE = 0.3; // metres; an observer who is nearer the lens would see nothing but the prop
const SETTLE_TIME = 250; // milliseconds without a change, after which a soft picture is drawn again sharp

export class Player {
  shot = null;
  #takes = [];
  #isTrying = false;
  #stale = new Set();
  #pace = new Pace();
  #settling = null;

  constructor() {
    const redrawScene = () => this.#redraw(...(this.#isTrying ? ["scene", "lens"] : ["scene"]));
    this.scene = new Renderer($("scene"), DIM, () => {
      this.orbit.refit();
      this.#redraw("scene");
    });
    this.lens = new Renderer($("lens"), LIT, () => this.#redraw("lens"));
    this.orbit = new Orbit($("scene"), redrawScene);
    this.transport = new Transport(() => this.#redraw("scene", "lens"));
    $("overview").onclick = $("scene").ondblclick = () => this.shot && this.orbit.reset();
    $("at-lens").onclick = () => {
      if (!this.shot) return;
      this.transport.play(false);
      this.orbit.standAtLens(this.transport.frame);
    };
  }

  show(shot) {
    this.shot = shot;
    const label = ({ name, colour }) => element("li", { textContent: name, style: `--colour: rgb(${colour})` });
    $("legend").replaceChildren(...(shot.labels.length > 1 ? shot.labels.map(label) : []));
    $("views").style.setProperty("--aspect", shot.aspect);
    $("notes").replaceChildren(...shot.notes.map((note) => element("li", { textContent: note })));
    this.orbit.watch(shot);
    this.transport.load(shot);
    this.#redraw("scene", "lens");
  }

  /** Play up to four shots of the present actors in place of the one; none brings that back. */
  compare(takes) {
    this.#takes = takes;
    this.#redraw("lens");
  }

  /** Show through the lens what a camera at the observer's place would see. */
  tryViewpoint(on) {
    this.#isTrying = on;
    this.#redraw("lens");
  }

  get viewpoint() {
    return this.orbit.viewpoint(this.transport.frame);
  }

  /** The camera of the present frame, moved to the observer's place: it keeps its lens and its roll. */
  get triedLens() {
    const own = this.shot.lens(this.transport.frame);
    const { position, rotation } = this.viewpoint;
    return { ...own, position, rotation: rolledLike(rotation, own.rotation) };
  }

  /** The address of a small picture from any shot. */
  thumbnail(shot, frame, width, height) {
    const { lens } = this;
    lens.clear(width / lens.canvas.clientWidth);
    lens.studio(shot, shot.poses(frame), shot.lens(frame), width / height);
    const small = element("canvas", { width, height });
    small.getContext("2d").drawImage(lens.canvas, 0, 0, width, height);
    this.#redraw("lens");
    return small.toDataURL("image/jpeg", 0.8);
  }

  #redraw(...views) {
    if (!this.shot) return;
    if (!this.#stale.size) requestAnimationFrame(() => this.#draw());
    for (const view of views) this.#stale.add(view);
  }

  #draw() {
    const { transport } = this;
    const stale = this.#stale;
    this.#stale = new Set();
    transport.tick();
    this.#pace.count(transport.isPlaying);
    const { sharpness } = this.#pace;
    if (stale.has("lens")) this.#drawLens(sharpness);
    if (stale.has("scene")) this.#drawScene(sharpness);
    clearTimeout(this.#settling);
    if (transport.isPlaying) this.#redraw("scene", "lens");
    else if (this.orbit.isGliding) this.orbit.redraw();
    else if (sharpness < 1) this.#settling = setTimeout(() => this.#sharpen(), SETTLE_TIME);
  }

  #sharpen() {
    this.#drawLens(1);
    this.#drawScene(1);
  }

  #drawLens(sharpness) {
    const { lens, shot } = this;
    const { frame } = this.transport;
    const poses = shot.poses(frame);
    lens.clear(sharpness);
    this.#takes.forEach((take, cell) => lens.studio(take, poses, take.lens(frame), shot.aspect, { cell, side: 2 }));
    if (!this.#takes.length) lens.studio(shot, poses, this.#isTrying ? this.triedLens : shot.lens(frame), shot.aspect);
    $("focal").textContent = `${shot.focalLength(frame).toFixed(0)} mm`;
  }

  #drawScene(sharpness) {
    const { scene, shot, viewpoint } = this;
    const { frame } = this.transport;
    const lens = shot.lens(frame);
    const distance = length(subtract(lens.position, viewpoint.position));
    scene.clear(sharpness);
    const cutaway = [lens.position, ...shot.pelvises(frame)];
    scene.studio(shot, shot.poses(frame), viewpoint, this.orbit.aspect, { cutaway });
    if (distance > PROP_CLEARANCE) scene.solid("prop", shot.cast.prop, [{ ...lens, size: PROP_SIZE * distance }]);
    scene.strokes(diagram(shot, frame, viewpoint));
  }
}
