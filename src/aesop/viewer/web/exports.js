// Downloads and the command. Both describe the shot that is on the screen, whatever the controls say by now.

import { $, report } from "dom";
import { download } from "server";

const reportFailure = (error) => error.name === "AbortError" || report(error.message);

export class Exports {
  #running = null;

  constructor({ formats, plan_name: planName }) {
    const options = Object.entries(formats).map(([ending, label]) => new Option(`${label} (${ending})`, ending));
    $("format").append(...options);
    $("format").value = ".glb";
    $("download").onclick = () => (this.#running ? this.#running.abort() : this.#export());
    $("plan").textContent = planName;
    $("plan").onclick = () => download(planName, "plan", {}, this.shot.direction).catch(reportFailure);
    $("copy").onclick = () => {
      getSelection().selectAllChildren($("command"));
      document.execCommand("copy"); // the clipboard API is withheld from a page served to another machine
    };
  }

  show(shot) {
    this.shot = shot;
    $("command").textContent = shot.command;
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
    await download(`shot${query.ending}`, "export", query, this.shot.direction, this.#running.signal).catch(reportFailure);
    $("download").textContent = "Download";
    $("writing").textContent = "";
    this.#running = null;
  }
}
