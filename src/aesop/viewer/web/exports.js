// Downloads and the command. Each waits for the latest change, and is then of the shot on the screen.

import { $, element } from "dom";
import { setChoices, setText } from "rows";
import { download } from "server";

const COPIED_TIME = 1200; // milliseconds

export class Exports {
  #running = null;

  constructor(session, formats) {
    this.session = session;
    setChoices($("format"), Object.entries(formats).map(([ending, label]) => [ending, `${label} (${ending})`]));
    $("format").value = ".glb";
    $("download").onclick = () => this.#export();
    $("cancel").onclick = () => this.#running.abort();
    $("plan").onclick = () => this.#download(({ plan, work }) => download(plan, "plan", {}, work));
    $("copy").onclick = () => this.#copy();
  }

  render() {
    const { shot } = this.session;
    $("download").disabled = !shot || this.#running !== null;
    $("copy").disabled = !shot;
    $("writing").hidden = !this.#running;
    $("plan").hidden = !shot?.plan;
    if (!shot || shot.command === $("command").textContent) return;
    // Each word is kept in one piece, or a line could end at a hyphen.
    const pieces = shot.command.split(/(\S+)/).map((text, i) => (i % 2 ? element("span", {}, text) : text));
    $("command").replaceChildren(...pieces);
  }

  async #copy() {
    await this.session.settle();
    getSelection().selectAllChildren($("command"));
    // The clipboard API is withheld from a page that is served to another machine.
    const copying = navigator.clipboard?.writeText(this.session.shot.command).then(() => true, () => false);
    setText($("copy"), (await copying) || document.execCommand("copy") ? "Copied" : "Press Ctrl+C");
    setTimeout(() => setText($("copy"), "Copy"), COPIED_TIME);
  }

  async #export() {
    const query = { ending: $("format").value };
    if ($("camera-only").checked) query.camera_only = "";
    if ($("source-space").checked) query.source_space = "";
    const { signal } = (this.#running = new AbortController());
    await this.#download(({ work }) => download(`shot${query.ending}`, "export", query, work, signal), signal);
    this.#running = null;
    this.render();
  }

  async #download(fetchFile, signal) {
    const { session } = this;
    session.notify("");
    await session.settle();
    await fetchFile(session.shot).catch((error) => signal?.aborted || session.notify(error.message));
  }
}
