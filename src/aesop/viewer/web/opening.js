// Choosing and dropping files. A file enters the work once the server has read it, so a broken one changes nothing.

import { $ } from "dom";
import { open, upload } from "server";

const MB = 2 ** 20;
const SAMPLE_BYTES = 2 ** 16;
const LASTING = { isLasting: true };
// For each role of a file, its button and its input.
const CHOOSERS = {
  replace: ["choose", "upload"],
  actor: ["add-actor", "upload-actor"],
  set: ["add-set", "upload-set"],
};
const isBuffer = ({ name }) => /\.bin$/i.test(name); // belongs to a .gltf beside it
const isIgnored = ({ name }) => /\.(mtl|png|jpe?g)$/i.test(name); // a set's materials, which are not drawn
// Chromium refuses to read a file that has changed, which gives null. Firefox reads what is there now.
const sample = (blob) => new Blob([blob.slice(0, SAMPLE_BYTES), blob.slice(-SAMPLE_BYTES)]).text().catch(() => null);
const changed = (name, outcome) => `The file changed on disk: ${name}. ${outcome}`;

export class Opening {
  isReading = false;
  refused = null; // files that a reading option may yet open: {files, role, wanted}
  #blobs = new Map(); // by id, each upload that has not been seen to change, and a sample of it
  #shot = null;

  constructor(session, { endings, max_upload_bytes: limit }) {
    Object.assign(this, { session, limit });
    for (const [role, [button, input]] of Object.entries(CHOOSERS)) {
      $(input).accept = [...endings[role === "set" ? "set" : "actor"], ".bin"].join();
      $(button).onclick = () => $(input).click();
      $(input).onchange = () => {
        this.#take([...$(input).files], role);
        $(input).value = "";
      };
    }
    $("choose").title = `${endings.actor.join(" ")}, up to ${limit / MB} MB`;
    const onFiles = (type, handle) =>
      addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        handle(event);
      });
    onFiles("dragover", ({ target }) => {
      $("drop").hidden = false;
      for (const zone of $("drop").children) zone.classList.toggle("chosen", zone === target);
    });
    onFiles("dragleave", ({ relatedTarget }) => ($("drop").hidden ||= !relatedTarget));
    onFiles("drop", ({ target, dataTransfer }) => {
      $("drop").hidden = true;
      this.#take([...dataTransfer.files], target.dataset?.role ?? "add");
    });
  }

  /** With each new shot, look whether a file has changed on disk. */
  render() {
    const { session } = this;
    const [before, { shot }] = [this.#shot, session];
    if (shot === before) return;
    this.#shot = shot;
    for (const { id, name, stamp } of shot.files) {
      const isReread = before?.files.some((file) => file.id === id && file.stamp !== stamp);
      if (isReread) queueMicrotask(() => session.notify(changed(name, "It was read again."), LASTING));
      if (this.#blobs.has(id)) this.#check(id, ...this.#blobs.get(id));
    }
  }

  /** Try the refused files again. */
  retry(options) {
    const { files, role } = this.refused;
    this.#enqueue(() => this.#open(files, role, options));
  }

  forget() {
    this.refused = null;
    this.session.notify("");
  }

  async #check(id, blob, sent) {
    if ((await sample(blob)) === sent || !this.#blobs.delete(id)) return;
    const outcome = "The shot is still of the copy that you opened; choose the file again.";
    this.session.notify(changed(blob.name, outcome), LASTING);
  }

  #take(blobs, role) {
    if (!blobs.length) return;
    const mains = blobs.filter((blob) => !isBuffer(blob) && !isIgnored(blob));
    this.#enqueue(async () => {
      this.refused = null;
      const files = [];
      for (const blob of mains.length ? mains : blobs) files.push(await this.#upload(blob, blobs.filter(isBuffer)));
      await this.#open(files, role, null);
    });
  }

  #enqueue(task) {
    this.session.enqueue(() => {
      this.isReading = true;
      this.session.render();
      return task().finally(() => (this.isReading = false));
    }, LASTING);
  }

  async #upload(blob, buffers) {
    const blobs = /\.gltf$/i.test(blob.name) ? [blob, ...buffers] : [blob];
    if (blobs.reduce((sum, { size }) => sum + size, 0) > this.limit) {
      const advice = "name a larger file to `aesop view`";
      throw new Error(`${blob.name}: an upload may be ${this.limit / MB} MB at most; ${advice}`);
    }
    const sent = await sample(blob);
    const file = await upload(blobs).catch(async (error) => {
      const isUnread = (await sample(blob)) === null;
      throw isUnread ? new Error(`${blob.name} is a folder, or changed while it was read.`) : error;
    });
    this.#blobs.set(file.id, [blob, sent]);
    return file;
  }

  async #open(files, role, options) {
    try {
      const changes = await open(this.session.work, files, role, options);
      this.refused = null;
      this.session.edit(changes);
    } catch (error) {
      const wanted = [...(this.refused?.wanted ?? []), ...(error.fields ?? [])];
      if (wanted.some((field) => field.startsWith("options."))) this.refused = { files, role, wanted };
      throw error;
    }
  }
}
