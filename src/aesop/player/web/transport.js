// The clock: play, pause and scrub, over a timeline that shows the beats, cuts and pins.

import { $, element } from "dom";
import { clamp } from "geometry";

export class Transport {
  frame = 0; // fractional while playing
  #since = null; // when `frame` was last brought up to date, or null when paused

  constructor(redraw) {
    this.redraw = redraw;
    $("play").onclick = () => this.play(!this.isPlaying);
    $("scrub").oninput = () => this.seek($("scrub").valueAsNumber);
    addEventListener("keydown", (event) => this.#press(event));
  }

  get isPlaying() {
    return this.#since !== null;
  }

  load(shot) {
    const isFirst = !this.shot;
    this.frame = shot.actor === this.shot?.actor ? this.frame : 0;
    this.shot = shot;
    $("scrub").max = shot.last;
    $("play").disabled = $("scrub").disabled = false;
    const at = (frame) => `${100 * clamp(frame / Math.max(shot.last, 1), 0, 1)}%`;
    const beats = shot.beats.map(({ prompt, start }, i) => {
      const end = shot.beats[i + 1]?.start ?? shot.last;
      const style = `left: ${at(start)}; width: ${at(end - start)}`;
      return element("span", { className: "beat", style, textContent: prompt });
    });
    const mark = (className) => (frame) => element("i", { className, style: `left: ${at(frame)}` });
    $("marks").replaceChildren(...beats, ...shot.cuts.map(mark("cut")), ...shot.pins.map(mark("pin")));
    if (isFirst) this.play(!matchMedia("(prefers-reduced-motion)").matches);
  }

  play(on) {
    this.#since = on ? performance.now() : null;
    this.frame = Math.round(this.frame);
    $("play").ariaLabel = on ? "Pause" : "Play";
    this.redraw();
  }

  seek(frame) {
    this.frame = clamp(frame, 0, this.shot.last);
    this.play(false);
  }

  /** Bring `frame` up to the present. Time comes from the clock, so a slow screen drops frames and keeps the pace. */
  tick() {
    const { shot } = this;
    if (this.isPlaying) {
      const now = performance.now();
      this.frame = (this.frame + ((now - this.#since) / 1000) * shot.fps) % (shot.last || Number.MIN_VALUE);
      this.#since = now;
    }
    const whole = Math.round(this.frame);
    $("scrub").value = whole;
    $("time").textContent = `${(whole / shot.fps).toFixed(2)} / ${shot.seconds.toFixed(2)} s`;
    $("frame").textContent = `frame ${whole} · ${+shot.fps.toFixed(2)} fps`;
  }

  #press(event) {
    const isFree = event.target === document.body || event.target === $("scrub");
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!this.shot || !isFree || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " ") this.play(!this.isPlaying);
    else if (step) this.seek(Math.round(this.frame + step * (event.shiftKey ? this.shot.fps : 1)));
    else return;
    event.preventDefault();
  }
}
