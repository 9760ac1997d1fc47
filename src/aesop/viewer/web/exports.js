// Downloads and the command. Both are of the shot on the screen, even when the controls now ask for what cannot be.

import { $, element, report } from "dom";
import { download } from "server";

export class Exports {
  #running = null;

  /** `settled` waits until the latest change has been answered. */
  constructor({ formats, plan_name: planName }, settled) {
    this.settled = settled;
    const options = Object.entries(formats).map(([ending, label]) => new Option(`${label} (${ending})`, ending));
    $("format").append(...options);
    $("format").value = ".glb";
    $("download").onclick = () => (this.#running ? this.#running.abort() : this.#export());
    $("plan").textContent = planName;
    $("plan").onclick = () => this.#download(planName, "plan", {});
    $("copy").onclick = () => {
      getSelection().selectAllChildren($("command"));
      document.execCommand("copy"); // the clipboard API is withheld from a page served to another machine
    };
  }

  show(shot) {
    this.shot = shot;
    // A flag is kept in one piece, or a line could end at its hyphen.
    const words = shot.command.split(/( --?[a-z-]+)/);
    const flag = (word) => [" ", element("span", {}, word.trim())];
    $("command").replaceChildren(...words.flatMap((word, i) => (i % 2 ? flag(word) : word)));
    $("plan").hidden = shot.direction.as_saved || shot.direction.beats.length < 2;
    $("download").disabled = false;
  }

  async #export() {
    const query = { ending: $("format").value };
    if ($("camera-only").checked) query.camera_only = "";
    if ($("source-space").checked) query.source_space = "";
    this.#running = new AbortController();
    $("download").textContent = "Cancel";
    $("writing").textContent = "writing…";
    await this.#download(`shot${query.ending}`, "export", query, this.#running.signal);
    $("download").textContent = "Download";
    $("writing").textContent = "";
    this.#running = null;
  }

  async #download(name, path, query, signal) {
    await this.settled();
    try {
      await download(name, path, query, this.shot.direction, signal);
    } catch (error) {
      if (!signal?.aborted) report(error.message);
    }
  }
}
