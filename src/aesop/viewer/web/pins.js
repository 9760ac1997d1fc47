// Camera poses that the user fixes, each taken from the scene's viewpoint at one frame.

import { $, element } from "dom";

const rounded = (vector, places) => vector.map((value) => Number(value.toFixed(places)));

export class Pins {
  list = [];

  constructor(player, changed) {
    Object.assign(this, { player, changed });
    $("pin").onpointerenter = () => player.tryViewpoint(true);
    $("pin").onpointerleave = () => player.tryViewpoint(false);
    $("pin").onclick = () => player.shot && this.#add();
  }

  write(list) {
    this.list = list.toSorted((a, b) => a.frame - b.frame);
    $("pins").replaceChildren(...this.list.map(({ frame }) => this.#chip(frame)));
  }

  #without(frame) {
    return this.list.filter((pin) => pin.frame !== frame);
  }

  #add() {
    const { player } = this;
    player.transport.play(false);
    player.tryViewpoint(false);
    const { frame } = player.transport;
    const { position, rotation } = player.viewpoint;
    const pin = { frame, position: rounded(position, 3), rotation: $("pin-aim").checked ? rounded(rotation, 4) : null };
    this.write([...this.#without(frame), pin]);
    this.changed();
  }

  #chip(frame) {
    const button = (properties, onclick) => element("button", { className: "quiet", onclick, ...properties });
    return element(
      "li",
      {},
      button({ textContent: `frame ${frame}` }, () => this.player.transport.seek(frame)),
      button({ textContent: "✕", ariaLabel: `Remove the pin at frame ${frame}` }, () => {
        this.write(this.#without(frame));
        this.changed();
      }),
    );
  }
}
