// Undo, redo, starting over, and the strip of recent shots.

import { $ } from "dom";
import { isSame } from "journal";
import { fillRows } from "rows";

const THUMBNAIL = [112, 63]; // pixels
const THUMBNAIL_PAUSE = 400; // milliseconds, so that the shot's own picture is drawn first

export class History {
  #seen = null;
  #pending = null;

  constructor(session, player, beats, fresh) {
    Object.assign(this, { session, player, beats, fresh });
    document.querySelector("header").append($("history"));
    const [undo, redo] = [() => session.step("past", "future"), () => session.step("future", "past")];
    [$("undo").onclick, $("redo").onclick] = [undo, redo];
    $("start-over").onclick = () => session.edit(fresh);
    // The browser's own undo knows only of typing, and would change whichever field was typed in last.
    const instead = (event, action) => {
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
      const letter = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.slice(3).toLowerCase();
      instead(event, { z: event.shiftKey ? redo : undo, y: redo }[letter]);
    });
    const fromMenu = { historyUndo: undo, historyRedo: redo };
    addEventListener("beforeinput", (event) => instead(event, fromMenu[event.inputType]));
  }

  render() {
    const { session } = this;
    const { journal, shot } = session;
    $("undo").disabled = !journal.past.length;
    $("redo").disabled = !journal.future.length;
    $("start-over").hidden = isSame(session.work, this.fresh);
    if (shot !== this.#seen) this.#arrive(shot);
    fillRows($("recent"), "recent-shot", journal.recent.length > 1 ? journal.recent : [], (button, entry) => {
      button.title = button.ariaLabel = entry.title;
      button.ariaCurrent = String(entry.digest === shot?.digest);
      button.style.backgroundImage = `url(${JSON.stringify(entry.picture)})`;
      button.onclick = () => session.edit(entry.work);
    });
  }

  #arrive(shot) {
    if (shot.run && shot.run === this.#seen?.run) clearTimeout(this.#pending);
    this.#seen = shot;
    this.#pending = setTimeout(() => this.#remember(shot), THUMBNAIL_PAUSE);
  }

  #remember(shot) {
    const { journal } = this.session;
    const { digest, work, run, beats } = shot;
    if (journal.recent.some((entry) => entry.digest === digest)) return;
    const title = `${beats.length > 1 ? `${beats.length} beats` : beats[0].words}, seed ${work.seed}`;
    // The picture is from the beat that is being worked on, which is where one edit differs from the next.
    const i = Math.min(this.beats.chosen, beats.length - 1);
    const frame = (beats[i].start + (beats[i + 1]?.start ?? shot.last)) >> 1;
    journal.remember({ digest, work, run, title, picture: this.player.thumbnail(shot, frame, ...THUMBNAIL) });
    this.session.render();
  }
}
