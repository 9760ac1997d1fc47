// Handles on the timeline, by which the border between two beats is dragged.

import { $ } from "dom";
import { fillRows } from "rows";
import { lengths, moveBorder } from "work";

const SHORTEST = 0.2; // seconds that a drag leaves to a beat

export class Borders {
  constructor(session, transport) {
    Object.assign(this, { session, transport });
    $("timeline").append($("borders"));
  }

  render() {
    const { shot, work } = this.session;
    if (!shot) return;
    let time = 0;
    const starts = lengths(work, shot.seconds).slice(0, -1).map((seconds) => (time += seconds));
    fillRows($("borders"), "border", starts, (handle, start, i) => {
      handle.hidden = !(start > 0 && start < shot.seconds);
      handle.style.left = this.transport.place(start * shot.fps);
      handle.onpointerdown = (event) => this.#drag(handle, event, i + 1);
    });
  }

  #drag(handle, { pointerId }, beat) {
    const { session } = this;
    const run = Math.random();
    handle.setPointerCapture(pointerId);
    handle.onlostpointercapture = () => (handle.onpointermove = null);
    handle.onpointermove = ({ clientX }) => {
      const { left, width } = $("borders").getBoundingClientRect();
      const { last, fps, seconds } = session.shot;
      const frame = Math.round(((clientX - left) / width) * last);
      session.edit(moveBorder(session.work, beat, frame / fps, seconds, SHORTEST), { run });
    };
  }
}
