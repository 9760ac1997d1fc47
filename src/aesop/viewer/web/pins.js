// Camera poses that the user fixes, each from the scene's viewpoint at one frame; and a saved shot's kept stretches.

import { $ } from "dom";
import { fillRows, part, setText } from "rows";
import { addPin, removePin } from "work";

const rounded = (vector, places) => vector.map((value) => Number(value.toFixed(places)));

export class Pins {
  constructor(session, player) {
    Object.assign(this, { session, player });
    $("pin").onpointerenter = $("pin").onfocus = () => player.tryViewpoint(true);
    $("pin").onpointerleave = $("pin").onblur = () => player.tryViewpoint(false);
    $("pin").onclick = () => player.shot && this.#add();
  }

  render() {
    const { session } = this;
    const { work, shot } = session;
    const pins = work.pins.map(({ frame }) => ({
      label: `frame ${frame}`,
      removal: `Remove the pin at frame ${frame}`,
      frame,
      changes: removePin(work, frame),
    }));
    const kept = (work.source === "files" ? work.keep : []).map(([start, end], i) => ({
      label: `kept ${+start.toFixed(2)}–${+end.toFixed(2)} s`,
      removal: "Film this stretch anew",
      frame: Math.round(start * shot?.fps),
      changes: { keep: work.keep.toSpliced(i, 1) },
    }));
    fillRows($("pins"), "chip", [...pins, ...kept], (row, { label, removal, frame, changes }) => {
      row.classList.toggle("unused", frame > shot?.last);
      setText(part(row, "label"), label);
      part(row, "label").onclick = () => shot && this.player.transport.seek(frame);
      Object.assign(part(row, "remove"), { ariaLabel: removal, title: removal, onclick: () => session.edit(changes) });
    });
  }

  /** The pin holds all that the preview showed: the place, the aim, the roll and the lens. */
  #add() {
    const { player, session } = this;
    player.transport.play(false);
    player.tryViewpoint(false);
    const { frame } = player.transport;
    const { position, rotation } = player.triedLens;
    const pin = {
      frame,
      position: rounded(position, 3),
      rotation: $("pin-aim").checked ? rounded(rotation, 5) : null,
      lens: Number(player.shot.focalLength(frame, session.work.carried.sensor).toFixed(2)),
    };
    session.edit(addPin(session.work, pin));
  }
}
