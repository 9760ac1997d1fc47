// The clock: play, pause and scrub, over a timeline that shows the beats, cuts, pins and events.

import { $, element } from "dom";
import { clamp } from "geometry";
import { onPlaybackKey } from "keys";

export class Transport {
  frame = 0; // fractional while playing
  #since = null; // when `frame` was last brought up to date, or null when paused
  #beat = null; // the one that the title names

  /** `onseek` is called when the user has moved the playhead. */
  constructor(redraw) {
    Object.assign(this, { redraw, onseek() {} });
    $("play").onclick = () => this.play(!this.isPlaying);
    $("scrub").oninput = () => this.seek($("scrub").valueAsNumber);
    onPlaybackKey((event) => this.#press(event));
  }

  get isPlaying() {
    return this.#since !== null;
  }

  load(shot) {
    const isFirst = !this.shot;
    this.frame = Math.min(this.frame, shot.last);
    this.shot = shot;
    $("scrub").max = shot.last;
    $("play").disabled = $("scrub").disabled = false;
    const at = (frame) => this.place(frame);
    const beats = shot.beats.map(({ words, start }, i) => {
      const style = `left: ${at(start)}; width: ${at((shot.beats[i + 1]?.start ?? shot.last) - start)}`;
      return element("span", { className: "beat", style, textContent: words });
    });
    const mark = (className) => (frame) => element("i", { className, style: `left: ${at(frame)}` });
    $("marks").replaceChildren(...beats, ...shot.cuts.map(mark("cut")), ...shot.pins.map(mark("pin")));
    const { events } = shot.cast;
    const marks = events.map(({ kind, actor, frame }, i) => {
      const textContent = shot.labels.length > 1 ? `${shot.labels[actor].name}: ${kind}` : kind;
      const style = `left: ${at(frame)}; max-width: ${at((events[i + 1]?.frame ?? Infinity) - frame)}`;
      const title = `${textContent}, ${(frame / shot.fps).toFixed(2)} s`;
      return element("button", { textContent, title, style, tabIndex: -1, onclick: () => this.seek(frame) });
    });
    $("events").replaceChildren(...marks);
    this.#beat = null;
    if (isFirst) this.play(!matchMedia("(prefers-reduced-motion)").matches);
  }

  /** A number of frames as a share of the timeline, in CSS. */
  place(frame) {
    return `${100 * clamp(frame / Math.max(this.shot.last, 1), 0, 1)}%`;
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
    this.onseek();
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
    if (this.#beat !== shot.beatAt(whole)) this.#enter(shot.beatAt(whole));
  }

  #enter(beat) {
    const { action, beats } = this.shot;
    this.#beat = beat;
    $("title").textContent = [action, beats[beat].name, beats[beat].words].filter(Boolean).join(" · ");
    document.title = (beats.length === 1 && $("title").textContent) || "aesop";
    if (beats.length > 1) beats.forEach((_, i) => $("marks").children[i].classList.toggle("present", i === beat));
  }

  #press({ key, shiftKey }) {
    if (!this.shot) return;
    if (key === " ") this.play(!this.isPlaying);
    else this.seek(Math.round(this.frame + (key === "ArrowLeft" ? -1 : 1) * (shiftKey ? this.shot.fps : 1)));
  }
}
