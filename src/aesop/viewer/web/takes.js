// Other takes of the same work: the next one, four side by side, or an edit that covers the scene.

import { $, element } from "dom";
import { setText } from "rows";
import { cover, film } from "server";
import { newActor, newTake } from "work";

const COMPARED = 4;

export class Takes {
  #compared = null; // the takes, the work at the time, and how many takes lie before the first
  #isComparing = false; // the takes are being filmed

  constructor(session, player) {
    Object.assign(this, { session, player });
    $("new-actor").onclick = () => session.edit(newActor(session.work));
    $("new-take").onclick = () => session.edit(newTake(session.work));
    $("compare").onclick = () => this.#compare();
    $("cover").onclick = () => session.enqueue(() => this.#cover());
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#show(null));
  }

  render() {
    const { session } = this;
    if (this.#compared && this.#compared.work !== session.work) this.#show(null);
    $("compare").disabled = this.#isComparing || !session.shot;
    $("cover").disabled = !session.shot;
    const isWorking = this.#isComparing || (session.isBusy && !session.error?.isAway);
    setText($("busy"), isWorking ? "working…" : "");
    $("cover-fields").hidden = !session.work.covered;
  }

  async #compare() {
    const { session } = this;
    this.#isComparing = true;
    session.notify("");
    await this.#filmFour().catch((error) => session.notify(error.message));
    this.#isComparing = false;
    session.render();
  }

  /** Asked again, it gives another edit. */
  async #cover() {
    const { work } = this.session;
    const { seed } = newTake(work, work.covered ? 1 : 0);
    this.session.edit({ ...(await cover({ ...work, seed })), seed, covered: true });
  }

  /** The take on the screen and the next three; asked again, the four after those. */
  async #filmFour() {
    const { session } = this;
    await session.settle();
    const { shot, work } = session;
    const first = this.#compared ? this.#compared.first + COMPARED : 0;
    const takes = first ? [] : [shot];
    while (takes.length < COMPARED && work === session.work) {
      takes.push(await film({ ...shot.work, ...newTake(shot.work, first + takes.length) }, shot));
    }
    if (work === session.work) this.#show({ takes, work, first });
  }

  #show(compared) {
    const takes = compared?.takes ?? [];
    this.#compared = compared;
    this.player.compare(takes);
    setText($("compare"), compared ? "Four more" : "Compare four");
    const choice = ({ work }) => {
      const onclick = () => {
        this.#show(null);
        this.session.edit(work);
      };
      return element("button", { onclick }, element("span", { textContent: `Seed ${work.seed}` }));
    };
    $("takes").replaceChildren(...takes.map(choice));
  }
}
