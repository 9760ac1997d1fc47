// The camera's prompt, or one row for each beat. The last beat lasts until the motion ends.

import { $ } from "dom";
import { clamp } from "geometry";
import { fillRows, part } from "rows";
import { retake } from "server";
import { addBeat, lengths, removeBeat, withValue } from "work";

export class Beats {
  #chosen = 0;

  constructor(session, transport) {
    Object.assign(this, { session, transport });
    $("add-beat").onclick = ({ detail }) => session.enqueue(async () => this.#add(detail > 0));
    $("examples").onclick = ({ target }) => {
      if (target.tagName !== "BUTTON") return;
      session.edit(withValue(session.work, `beats.${this.chosen}.prompt`, target.textContent));
    };
    transport.onseek = () => this.#choose(transport.shot.beatAt(transport.frame));
  }

  /** The beat that an example goes into, and whose reading is shown. */
  get chosen() {
    return Math.min(this.#chosen, this.session.work.beats.length - 1);
  }

  get #total() {
    return this.session.shot?.seconds ?? 0;
  }

  render() {
    const { session } = this;
    const { beats } = session.work;
    const rest = Math.max(lengths(session.work, this.#total).at(-1), 0);
    const filmed = session.shot?.work.beats.length === beats.length ? session.shot.beats.length : beats.length;
    $("beats").classList.toggle("plain", beats.length === 1 && beats[0].intensity === "1" && !beats[0].seed);
    fillRows($("beats"), "beat", beats, (row, beat, i) => {
      for (const input of row.querySelectorAll("input")) input.dataset.field = `beats.${i}.${input.name}`;
      const isLast = i === beats.length - 1;
      Object.assign(part(row, "seconds"), { disabled: isLast, placeholder: isLast ? +rest.toFixed(2) : "" });
      Object.assign(row.firstElementChild, { textContent: beat.name || i + 1, title: beat.name });
      row.classList.toggle("chosen", i === this.chosen);
      row.classList.toggle("unused", i >= filmed);
      part(row, "prompt").onfocus = () => this.#visit(i);
      part(row, "retake").onclick = () => {
        session.enqueue(() => this.#retake(i));
        this.#visit(i);
      };
      part(row, "remove").disabled = beats.length === 1;
      part(row, "remove").onclick = () => session.edit(removeBeat(session.work, i, this.#total));
    });
  }

  #add(isClicked) {
    const { session } = this;
    session.edit(addBeat(session.work, this.#total));
    this.#choose(session.work.beats.length - 1);
    if (!isClicked) part($("beats").lastElementChild, "prompt").focus(); // after a click, Space is for playback
  }

  async #retake(i) {
    const { session } = this;
    const { beats } = session.work;
    const { seed, is_alone: isAlone } = await retake(session.work, i);
    if (session.work.beats.length !== beats.length) return; // another beat may be in its place by now
    session.edit(withValue(session.work, `beats.${i}.seed`, seed));
    if (!isAlone) session.notify(`Other shots moved with beat ${i + 1}: no take of it left them as they were.`);
  }

  /** Choose a beat, and bring a playhead that is at rest to it. */
  #visit(i) {
    const { transport } = this;
    const beat = transport.shot?.beats[i];
    if (beat && !transport.isPlaying && transport.shot.beatAt(transport.frame) !== i) transport.seek(beat.start);
    this.#choose(i);
  }

  #choose(i) {
    if (i === this.chosen) return;
    this.#chosen = i;
    this.session.render();
    const { offsetTop: top, offsetHeight: height, parentElement: list } = $("beats").children[this.chosen];
    list.scrollTop = clamp(list.scrollTop, top + height - list.clientHeight, top);
  }
}
