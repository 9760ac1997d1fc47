// What was understood of the chosen beat's prompt. Its words are repeated if there is one to mark as not used, or an
// amount to put in a field.

import { $, element } from "dom";
import { number, withValue } from "work";

const TITLES = { unused: "Not used", unsupported: "Understood, but not something that aesop can do" };

export class Understood {
  #reading = null; // the one that `#texts` came from
  #texts = []; // the prompt, in pieces

  constructor(session, beats, fields) {
    Object.assign(this, { session, beats, fields });
    $("words").addEventListener("focusout", () => setTimeout(() => this.render()));
  }

  render() {
    const { shot, work } = this.session;
    const { chosen } = this.beats;
    const { prompt } = work.beats[chosen];
    const reading = shot?.readings[chosen];
    $("understood").classList.toggle("stale", shot?.work.beats[chosen]?.prompt !== prompt);
    $("meaning").textContent = $("meaning").title = reading?.meaning ?? "";
    const isEditing = $("words").contains(document.activeElement) && this.#texts.join("") === prompt;
    if (isEditing || (reading === this.#reading && this.#texts.join("") === prompt)) return;
    this.#reading = reading;
    $("words").hidden = !reading?.pieces.some(({ kind, amount }) => amount || kind in TITLES);
    this.#texts = (reading?.pieces ?? []).map(({ text }) => text);
    $("words").replaceChildren(...(reading?.pieces ?? []).map((piece, i) => this.#piece(piece, i, chosen)));
  }

  #piece({ text, kind, meaning, amount }, i, beat) {
    if (!amount) return element("span", { className: kind, title: TITLES[kind] ?? meaning, textContent: text });
    const input = element("input", { value: amount.number, inputMode: "decimal", ariaLabel: `Amount: ${meaning}` });
    const fit = () => (input.style.width = `${input.value.length + 2}ch`);
    fit();
    input.oninput = () => {
      fit();
      const isCurrent = this.#texts.join("") === this.session.work.beats[beat].prompt;
      if (!isCurrent || !Number.isFinite(number(input.value))) return;
      this.#texts[i] = `${amount.before}${number(input.value)}${amount.after}`;
      this.fields.type(input, withValue(this.session.work, `beats.${beat}.prompt`, this.#texts.join("")));
    };
    return element("span", { className: kind, title: meaning }, amount.before, input, amount.after);
  }
}
