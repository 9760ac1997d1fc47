// The present work, the steps that led to it, and the recent shots. It is stored as it changes: in the tab, for a
// reload, and on the server, for another tab or another port.

import { storeJournal } from "server";

const MOST_STEPS = 100;
const MOST_RECENT = 10;
const MOST_CHARACTERS = 2 ** 21; // browsers store about 5 million for a site
const STORING_PAUSE = 250; // milliseconds

export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** A tab's storage may be turned off or full, and the server's copy then has to do. */
function inTab(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export class Journal {
  #key;
  #run = null; // names the typing or dragging that made the present work, more of which is the same step
  #storing = null;

  /** `fresh` is a journal with no past, and `stored` the server's copy of an earlier one, if it has any. */
  constructor({ key, fresh, stored }) {
    this.#key = key;
    Object.assign(this, fresh, inTab((storage) => JSON.parse(storage.getItem(key))) ?? stored);
  }

  record(work, run = null) {
    if (run === null || run !== this.#run) this.past = [...this.past, this.work].slice(-MOST_STEPS);
    // Typing that ends where it began is no step.
    const isBack = isSame(work, this.past.at(-1));
    if (isBack) this.past.pop();
    [this.work, this.future, this.#run] = [work, [], isBack ? null : run];
    this.#store();
  }

  /** Go a step back along `past`, or forward along `future`. */
  step(from, to) {
    if (!this[from].length) return;
    this[to].push(this.work);
    [this.work, this.#run] = [this[from].pop(), null];
    this.#store();
  }

  /** Note the work whose shot is on the screen, to be shown after a reload if the present work cannot be filmed. */
  markFilmed(work) {
    this.filmed = work;
    this.#store();
  }

  /** `entry` has a shot's digest, work, title and picture. It replaces the newest if the same run made both. */
  remember(entry) {
    const older = entry.run && entry.run === this.recent[0]?.run ? this.recent.slice(1) : this.recent;
    this.recent = [entry, ...older].slice(0, MOST_RECENT);
    this.#store();
  }

  #store() {
    let text = JSON.stringify(this);
    for (const name of ["past", "future", "recent"]) {
      while (text.length > MOST_CHARACTERS && this[name].length) {
        this[name].splice(name === "recent" ? -1 : 0, 1);
        text = JSON.stringify(this);
      }
    }
    inTab((storage) => storage.clear());
    inTab((storage) => storage.setItem(this.#key, text));
    clearTimeout(this.#storing);
    // A server that is away is sent the journal with the first shot after its return.
    this.#storing = setTimeout(() => storeJournal(this.#key, text).catch(() => {}), STORING_PAUSE);
  }
}
