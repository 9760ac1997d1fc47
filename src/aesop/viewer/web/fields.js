// Ties each control that has a `data-field` to that path in the work, and shows errors.

import { $, report } from "dom";
import { valueAt, withValue } from "work";

const TYPING_PAUSE = 80; // milliseconds before a keystroke is filmed
const ERROR_PAUSE = 700; // milliseconds after a keystroke before its error shows, as a word may be half typed
const RUN_PAUSE = 2500; // milliseconds after which more typing is another step to undo

const controls = () => document.querySelectorAll("[data-field]");

export class Fields {
  #typing = null; // the control that is being typed in or dragged, and the time and the run of its last input

  constructor(session) {
    this.session = session;
    addEventListener("input", ({ target }) => target.dataset.field && this.#input(target));
    addEventListener("beforeinput", ({ target, inputType }) => {
      if (target.selectionStart !== target.selectionEnd || inputType.endsWith("Paste")) this.#typing = null;
    });
    for (const type of ["change", "focusout"]) addEventListener(type, () => this.#finish());
    $("dismiss").onclick = () => session.notify("");
    document.querySelector(".messages").prepend($("notice"));
  }

  /** Make an edit as part of what is being typed into `control`. */
  type(control, changes) {
    const [last, time] = [this.#typing, performance.now()];
    const goesOn = last?.control === control && time - last.time < RUN_PAUSE;
    this.#typing = { control, time, run: goesOn ? last.run : Math.random() };
    this.session.edit(changes, { run: this.#typing.run, pause: control.type === "text" ? TYPING_PAUSE : 0 });
    setTimeout(() => this.#showError(), ERROR_PAUSE + 1);
  }

  render() {
    const { work, notice } = this.session;
    for (const control of controls()) {
      const value = valueAt(work, control.dataset.field) ?? "";
      if (control.type === "checkbox") control.checked = value;
      else if (control.type === "radio") control.checked = value === control.value;
      else if (control.value !== value) control.value = value;
    }
    $("intensity-value").value = Number(work.intensity).toFixed(2);
    $("notice").hidden = !notice;
    $("notice").firstElementChild.textContent = notice;
    this.#showError();
  }

  #input(control) {
    const value = control.type === "checkbox" ? control.checked : control.value;
    const changes = withValue(this.session.work, control.dataset.field, value);
    if (["text", "range"].includes(control.type)) this.type(control, changes);
    else this.session.edit(changes);
  }

  #finish() {
    this.#typing = null;
    this.#showError();
  }

  #showError() {
    const { error } = this.session;
    const { control, time } = this.#typing ?? {};
    const isAbout = (each) => error?.fields?.includes(each.dataset.field) ?? false;
    const isEarly = control?.type === "text" && performance.now() - time < ERROR_PAUSE && !$("error").textContent;
    const isShown = error && !isEarly && !(control && isAbout(control) && error.is_unfinished);
    if (isShown && $("error").textContent !== error.message) this.#reveal([...controls()].find(isAbout));
    report(isShown ? error.message : "");
    for (const each of controls()) each.ariaInvalid = isShown && isAbout(each) ? "true" : null;
  }

  #reveal(control) {
    const fold = control?.closest("details");
    if (fold) fold.open = true;
  }
}
