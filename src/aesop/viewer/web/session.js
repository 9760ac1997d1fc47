// The one state of the page: the work, and the shot or the error that it led to. Controls edit the work and nothing
// else, and all that is on the screen is drawn from this state after each change.

import { isSame } from "journal";
import { film } from "server";

const RETRY_PAUSE = 1500; // milliseconds between calls to a server that is away

export class Session {
  shot = null; // the last that could be made; `shot.work` asked for it
  error = null; // why the present work has no shot
  notice = ""; // word of something else than the work, such as a failed download
  #isLasting = false; // whether the notice outlasts the next edit
  #tasks = Promise.resolve();
  #taskCount = 0;
  #views = [];
  #answered = null; // the work that `shot` or `error` is the answer to
  #filming = null;
  #waiting = null;
  #run = null;

  constructor(journal) {
    this.journal = journal;
  }

  get work() {
    return this.journal.work;
  }

  /** The shot, if what it says of its motion files holds for the work's. */
  get shotOfFiles() {
    const [first] = this.work.files;
    return first && first.id === this.shot?.files[0]?.id ? this.shot : null;
  }

  get isBusy() {
    return this.#taskCount > 0 || this.#isBehind;
  }

  get #isBehind() {
    return this.#answered !== this.work;
  }

  /** `render` will be called after every change. */
  watch(render) {
    this.#views.push(render);
  }

  render() {
    for (const render of this.#views) render();
  }

  /** Edits of the same `run` are one step to undo. `pause` is the milliseconds to wait for more of them. */
  edit(changes, { run = null, pause = 0 } = {}) {
    const work = { ...this.work, ...changes };
    if (isSame(work, this.work)) return;
    this.journal.record(work, run);
    this.#changed(run, pause);
  }

  /** Run a `task` whose edit needs the server or the latest shot, after those before it. Its failure is the notice. */
  enqueue(task, { isLasting = false } = {}) {
    this.#taskCount++;
    if (isLasting || !this.#isLasting) this.notice = "";
    this.render();
    this.#tasks = this.#tasks.then(async () => {
      await this.#catchUp();
      await task().catch((error) => this.notify(error.message, { isLasting }));
      this.#taskCount--;
      this.render();
    });
  }

  step(from, to) {
    this.journal.step(from, to);
    this.#changed(null, 0);
  }

  notify(message, { isLasting = false } = {}) {
    [this.notice, this.#isLasting] = [message, isLasting];
    this.render();
  }

  /** Resolves when the screen shows the answer to all that was asked. Whatever reads the shot waits for this. */
  async settle() {
    while (this.isBusy) await Promise.all([this.#tasks, this.#catchUp()]);
  }

  #changed(run, pause) {
    this.#run = run;
    if (!this.#isLasting) this.notice = "";
    clearTimeout(this.#waiting);
    if (pause) this.#waiting = setTimeout(() => this.#catchUp(), pause);
    else this.#catchUp();
    this.render();
  }

  #catchUp() {
    return this.#isBehind && (this.#filming ??= this.#film());
  }

  /** One request runs at a time, and the next is for the work as it is by then: steps between are dropped. */
  async #film() {
    while (this.#isBehind) {
      const [work, run] = [this.work, this.#run];
      const error = await this.#show(work, run);
      if (error && !this.shot && this.journal.filmed) await this.#show(this.journal.filmed, null);
      if (!error || work === this.work) this.error = error;
      this.#answered = work;
      if (!this.#isBehind) this.#filming = null;
      this.render();
    }
    if (this.error?.isAway) this.#waiting = setTimeout(() => this.#retry(), RETRY_PAUSE);
  }

  /** Gives the error, if there is one. */
  async #show(work, run) {
    try {
      this.shot = Object.assign(await film(work, this.shot), { run });
    } catch (error) {
      return error;
    }
    this.journal.markFilmed(work);
    return null;
  }

  #retry() {
    this.#answered = null;
    this.#catchUp();
  }
}
