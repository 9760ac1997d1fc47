// The files in the work: the actors' motions and names, and the set.

import { $ } from "dom";
import { fillRows, part, setText } from "rows";
import { removeFile } from "work";

export class Files {
  constructor(session, opening) {
    Object.assign(this, { session, opening });
  }

  render() {
    const { session } = this;
    const { work, shotOfFiles: shot } = session;
    const { files, set } = work;
    const usesFiles = work.source === "files" && files.length > 0;
    const length = shot ? `${shot.seconds.toFixed(2)} s at ${+shot.fps.toFixed(2)} fps` : "";
    setText($("file-name"), files.length > 1 ? `${files.length} files` : (files[0]?.name ?? "Choose or drop a file"));
    setText($("file-about"), this.opening.isReading ? "reading…" : length);
    $("add-actor").hidden = !usesFiles;
    $("set-space").hidden = !(usesFiles && set);
    $("names-field").hidden = !(files.length > 1 || shot?.labels.length > 1 || work.names);
    $("names").placeholder = shot?.labels.map(({ name }) => name).join(", ") ?? "";
    const chips = usesFiles && files.length > 1 ? files.map(({ name }, i) => [name, removeFile(work, i)]) : [];
    if (set) chips.push([`Set: ${set.name}`, { set: null }]);
    fillRows($("files"), "chip", chips, (row, [name, changes]) => {
      Object.assign(part(row, "label"), { textContent: name, disabled: true });
      Object.assign(part(row, "remove"), { ariaLabel: `Remove ${name}`, onclick: () => session.edit(changes) });
    });
  }
}
