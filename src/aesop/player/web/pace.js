// Trades sharpness for rate where drawing is slow, as it is without a graphics card.

import { clamp } from "geometry";

const SAMPLES = 5;
const [QUICK, SLOW] = [19, 42]; // milliseconds between pictures; far enough apart that a step does not undo itself
const STEP = Math.SQRT2;
const LEAST = 0.5;

export class Pace {
  sharpness = 1; // the share of the screen's resolution at which moving pictures are drawn
  #last = null;
  #gaps = [];

  /** Call as each picture is drawn. `isContinuous` is whether the next will follow at once. */
  count(isContinuous) {
    const now = performance.now();
    if (this.#last !== null) this.#gaps.push(now - this.#last);
    this.#last = isContinuous ? now : null;
    if (this.#gaps.length < SAMPLES) return;
    const median = this.#gaps.splice(0).sort((a, b) => a - b)[SAMPLES >> 1];
    this.sharpness = clamp(this.sharpness * STEP ** ((median < QUICK) - (median > SLOW)), LEAST, 1);
  }
}
