// The camera's prompt, or one row for each beat. The last beat lasts until the motion ends.

import { $ } from "dom";

const NEW_BEAT = { prompt: "pull back", seconds: 0, intensity: 1, cut: false };
const hundredths = (seconds) => Math.round(100 * seconds) / 100;
const field = (row, name) => row.querySelector(`[name=${name}]`);

export class Beats {
  #seconds = 0; // of the whole motion
  #current = null; // the row that an example goes into

  /** `changed` is called at once, and `typed` for a keystroke that more may follow. */
  constructor(changed, typed) {
    this.changed = changed;
    $("beats").oninput = ({ target }) => {
      this.#fillLast();
      (target.type === "checkbox" ? changed : typed)();
    };
    $("add-beat").onclick = () => this.#add();
    $("examples").onclick = ({ target }) => {
      if (target.tagName !== "BUTTON") return;
      field(this.#current?.isConnected ? this.#current : this.#rows[0], "prompt").value = target.textContent;
      changed();
    };
  }

  get #rows() {
    return [...$("beats").children];
  }

  read() {
    return this.#rows.map((row, i) => ({
      prompt: field(row, "prompt").value,
      seconds: Number(field(row, "seconds").value),
      intensity: Number(field(row, "intensity").value),
      cut: i > 0 && field(row, "cut").checked,
    }));
  }

  write(beats, seconds) {
    this.#seconds = seconds;
    $("beats").replaceChildren(...beats.map((beat) => this.#row({ ...NEW_BEAT, ...beat })));
    this.#fillLast();
  }

  /** Keep each beat's share of a motion that now has another length. */
  stretch(seconds) {
    if (!(seconds > 0) || seconds === this.#seconds) return;
    for (const input of this.#rows.map((row) => field(row, "seconds"))) {
      input.value = hundredths((input.value * seconds) / this.#seconds);
    }
    this.#seconds = seconds;
    this.#fillLast();
  }

  #row(beat) {
    const row = $("beat").content.firstElementChild.cloneNode(true);
    for (const name of ["prompt", "seconds", "intensity"]) field(row, name).value = beat[name];
    field(row, "cut").checked = beat.cut;
    row.addEventListener("focusin", () => (this.#current = row));
    field(row, "remove").onclick = () => {
      const heir = field(row.previousElementSibling ?? row.nextElementSibling, "seconds");
      heir.value = hundredths(Number(heir.value) + Number(field(row, "seconds").value));
      row.remove();
      this.#fillLast();
      this.changed();
    };
    return row;
  }

  /** The new beat takes an equal share, and the others keep their proportions. */
  #add() {
    const count = this.#rows.length;
    for (const input of this.#rows.map((row) => field(row, "seconds"))) {
      input.value = hundredths((input.value * count) / (count + 1));
    }
    const row = $("beats").appendChild(this.#row(NEW_BEAT));
    this.#fillLast();
    field(row, "prompt").focus();
    field(row, "prompt").select();
    this.changed();
  }

  #fillLast() {
    const inputs = this.#rows.map((row) => field(row, "seconds"));
    const last = inputs.at(-1);
    last.value = hundredths(inputs.slice(0, -1).reduce((left, input) => left - input.value, this.#seconds));
    for (const input of inputs) input.readOnly = input === last;
  }
}
