// The files in the work, and the options for reading them, with what was guessed.

import { $ } from "dom";
import { fillRows, part, setChoices, setText } from "rows";
import { removeFile } from "work";

export class Files {
  /** `options` are the `OPTION_FIELDS` of `fields.py`. */
  constructor(session, opening, options) {
    Object.assign(this, { session, opening, options });
    $("retry").onchange = () => opening.retry(Object.fromEntries(new FormData($("retry"))));
    $("forget").onclick = () => opening.forget();
    for (const form of document.forms) form.onsubmit = (event) => event.preventDefault();
  }

  render() {
    const { session, opening } = this;
    const { work } = session;
    const { files, set } = work;
    // What a shot says of its files holds as long as the work has the same ones.
    const shot = session.shot?.files[0]?.id === files[0]?.id && files.length ? session.shot : null;
    setText($("file-name"), files[0]?.name ?? "Choose a file, or drop one here");
    setText($("file-about"), opening.isReading ? "reading…" : shot ? `${shot.seconds.toFixed(2)} s at ${+shot.fps.toFixed(2)} fps` : "");
    $("add-actor").hidden = !files.length || work.source !== "files";
    $("set-space").hidden = !set || $("add-actor").hidden;
    $("names-field").hidden = !(files.length > 1 || shot?.labels.length > 1 || work.names);
    $("names").placeholder = shot?.labels.map(({ name }) => name).join(", ") ?? "";

    const actors = work.source === "files" && files.length > 1 ? files.map(({ name }, i) => [name, removeFile(work, i)]) : [];
    fillRows($("files"), "chip", [...actors, ...(set ? [[`Set: ${set.name}`, { set: null }]] : [])], (row, [name, changes]) => {
      Object.assign(part(row, "label"), { textContent: name, disabled: true });
      Object.assign(part(row, "remove"), { ariaLabel: `Remove ${name}`, onclick: () => session.edit(changes) });
    });

    const found = shot?.choices ?? {};
    const guessed = this.options.filter(({ name }) => found[name]?.origin === "guessed");
    $("reading-options").hidden = !files.length || Boolean(shot?.is_saved);
    setText($("guessed"), guessed.length ? `guessed: ${guessed.map(({ name, label }) => `${label} ${found[name].value}`).join(", ")}` : "");
    this.#fill($("reading"), found, work.options, (control, name) => (control.dataset.field = `options.${name}`));

    const { refused } = opening;
    $("refused").hidden = !refused;
    if (!refused) return $("retry").replaceChildren();
    setText($("refused-name"), refused.files.map(({ name }) => name).join(", "));
    const wanted = Object.fromEntries(refused.fields.map((field) => [field.split(".")[1], {}]));
    this.#fill($("retry"), wanted, refused.options, (control, name) => (control.ariaInvalid = String(name in wanted)));
  }

  /** A rare option shows only if the file has a use for it, or it is given or asked for. */
  #fill(form, found, given, bind) {
    fillRows(form, "option", this.options, (row, { name, label, hint, values, is_open: isOpen, is_rare: isRare }) => {
      const [caption, input, list, select] = row.children;
      const { value, origin, alternatives = [] } = found[name] ?? {};
      const unset = origin && origin !== "given" ? `${value} (${origin})` : hint;
      const offered = [...new Set([...alternatives, ...(value ? [value] : []), ...values].map(String))];
      const isTyped = isOpen && !(isRare && offered.length);
      const [control, other] = isTyped ? [input, select] : [select, input];
      row.hidden = isRare && !(name in found) && !given[name];
      setText(caption, label);
      input.placeholder = unset;
      input.setAttribute("list", (list.id = `${form.id}-${name}`));
      const held = given[name] && !offered.includes(given[name]) ? [given[name]] : [];
      setChoices(isTyped ? list : select, [...(isTyped ? [] : [["", unset]]), ...[...offered, ...held].map((each) => [each, each])]);
      Object.assign(other, { hidden: true, name: "" });
      delete other.dataset.field;
      Object.assign(control, { hidden: false, name, ariaLabel: label });
      bind(control, name);
    });
  }
}
