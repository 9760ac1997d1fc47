// Choosing or dropping a motion file or a saved shot.

import { $, report } from "dom";
import { upload } from "server";

const MB = 2 ** 20;

export class Files {
  current = null; // as the server describes it
  #blob = null; // the last one chosen, which may have failed for want of a reading option
  #turn = 0;

  constructor({ endings, max_upload_bytes: limit }, opened) {
    Object.assign(this, { limit, opened });
    $("upload").accept = endings.join(",");
    $("file-kinds").textContent = `${endings.join(" ")} · up to ${limit / MB} MB`;
    $("reading-options").hidden = true;
    $("choose").onclick = () => $("upload").click();
    $("upload").onchange = () => {
      this.#choose($("upload").files[0]);
      $("upload").value = "";
    };
    $("reading").onchange = () => this.#send();
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      this.#choose(event.dataTransfer.files[0]);
    });
  }

  adopt(file) {
    this.current = file;
    $("use-file").checked = true;
    $("file-name").textContent = file.name;
    this.#describe();
    this.opened(file);
  }

  #describe() {
    const file = this.current;
    $("file-about").textContent = file ? `${file.seconds.toFixed(2)} s at ${+file.fps.toFixed(2)} fps` : "";
  }

  #choose(blob) {
    if (!blob) return;
    if (blob.size > this.limit) {
      report(`${blob.name}: an upload may be ${this.limit / MB} MB at most; name a larger file to \`aesop view\``);
      return;
    }
    this.#blob = blob;
    $("reading").reset();
    $("reading-options").hidden = blob.name.toLowerCase().endsWith(".json");
    this.#send();
  }

  async #send() {
    const turn = ++this.#turn;
    const options = Object.fromEntries([...new FormData($("reading"))].filter(([, value]) => value));
    $("file-about").textContent = "reading…";
    try {
      const file = await upload(this.#blob, options);
      if (turn === this.#turn) this.adopt(file);
    } catch (error) {
      if (turn !== this.#turn) return;
      this.#describe();
      report(error.message);
    }
  }
}
