// The page that `aesop view` serves: it turns the controls into a direction, and shows the shot that comes back.

import { Beats } from "beats";
import { $, element, report } from "dom";
import { Exports } from "exports";
import { Files } from "files";
import { Pins } from "pins";
import { Player } from "player";
import { shoot } from "server";

const TYPING_PAUSE = 80; // milliseconds
const COMPARED = 4;
const DEFAULTS = { beats: [{ prompt: "orbit left" }], pins: [], intensity: 1, seed: "0", aspect: "16:9", lens: "" };

class Director {
  #actorSeed = 0n;
  #carried = {}; // a saved shot's settings that have no control
  #isSaved = false; // whether an opened shot is still untouched
  #asking = null; // the run of requests that is under way
  #takes = []; // those being compared
  #changes = 0;
  #typing = null;
  #pinned = null; // the actor whom the pins were placed round

  constructor(setup) {
    const changed = () => this.#change();
    const typed = () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(changed, TYPING_PAUSE);
    };
    this.player = new Player();
    this.beats = new Beats(changed, typed);
    this.pins = new Pins(this.player, changed);
    this.exports = new Exports(setup, () => (this.#typing ? changed() : this.#asking));
    this.files = new Files(setup, (file) => this.#open(file));
    $("aspect").append(...setup.aspects.map((name) => new Option(name)));
    $("seconds").title = `Up to ${setup.longest_action}`;
    for (const id of ["action", "seconds", "seed", "focal-length"]) $(id).oninput = typed;
    for (const id of ["intensity", "aspect", "finish"]) $(id).oninput = changed;
    for (const id of ["use-action", "use-file"]) $(id).oninput = () => this.files.current && changed();
    $("new-actor").onclick = () => {
      this.#actorSeed++;
      changed();
    };
    $("new-take").onclick = () => this.#take(String(BigInt($("seed").value.match(/^\d+$/)?.[0] ?? 0) + 1n));
    $("compare").onclick = () => this.player.shot && this.#compare().catch((error) => report(error.message));
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#showTakes([]));
    this.#write(DEFAULTS);
    if (setup.file) this.files.adopt(setup.file);
    else changed();
  }

  get #file() {
    return $("use-file").checked ? this.files.current : null;
  }

  get #seconds() {
    return this.#file?.seconds ?? Number($("seconds").value);
  }

  /** Names the actor, so that a change of actor can be told from a change of camera. */
  get #actor() {
    return this.#file ?? [$("action").value, this.#seconds, this.#actorSeed].join();
  }

  #open(file) {
    this.#carried = {};
    if (file.settings) this.#write({ ...DEFAULTS, ...file.settings });
    if (file.action) {
      [$("action").value, $("seconds").value] = [file.action, file.seconds];
      this.#actorSeed = BigInt(file.actor_seed);
    }
    this.#change(Boolean(file.settings));
  }

  #write({ beats, pins, intensity, seed, aspect, lens, raw, ...carried }) {
    this.beats.write(beats, this.#seconds);
    this.pins.write(pins);
    [this.#pinned, this.#carried] = [this.#actor, carried];
    if (![...$("aspect").options].some(({ value }) => value === aspect)) {
      $("aspect").append(new Option(`${Number(aspect).toFixed(2)}:1`, aspect));
    }
    for (const [id, value] of Object.entries({ intensity, seed, aspect, "focal-length": lens })) $(id).value = value;
    $("finish").checked = !raw;
  }

  #read() {
    return {
      ...this.#carried,
      file: this.#file,
      as_saved: this.#isSaved,
      action: $("action").value,
      seconds: this.#seconds,
      actor_seed: String(this.#actorSeed),
      beats: this.beats.read(),
      pins: this.pins.list,
      intensity: $("intensity").valueAsNumber,
      seed: $("seed").value,
      aspect: $("aspect").value,
      lens: $("focal-length").value ? $("focal-length").valueAsNumber : null,
      raw: !$("finish").checked,
    };
  }

  #change(isSaved = false) {
    clearTimeout(this.#typing);
    this.#typing = null;
    this.#isSaved = isSaved;
    this.#changes++;
    this.#showTakes([]);
    this.beats.stretch(this.#seconds);
    if (this.#pinned !== this.#actor) this.pins.write([]);
    this.#pinned = this.#actor;
    $("intensity-value").value = $("intensity").valueAsNumber.toFixed(2);
    return (this.#asking ??= this.#ask());
  }

  /** One request runs at a time, and the next is for the controls as they are by then: steps between are dropped. */
  async #ask() {
    this.#setBusy(true);
    for (let asked; asked !== this.#changes; ) {
      asked = this.#changes;
      try {
        const shot = await shoot(this.#read(), this.player.shot);
        this.player.show(shot);
        this.exports.show(shot);
        report();
      } catch (error) {
        if (asked === this.#changes) report(error.message);
      }
    }
    this.#asking = null;
    this.#setBusy(false);
  }

  #setBusy(on) {
    $("compare").disabled = on;
    $("busy").textContent = on ? "working…" : "";
  }

  #take(seed) {
    $("seed").value = seed;
    this.#change();
  }

  /** The present take and the next three; asked again, the four after those. */
  async #compare() {
    const { shot } = this.player;
    const last = this.#takes.at(-1)?.direction.seed;
    const [asked, first] = [this.#changes, BigInt(last ?? shot.direction.seed) + (last ? 1n : 0n)];
    const takes = last ? [] : [shot];
    $("compare").disabled = true;
    try {
      while (takes.length < COMPARED && asked === this.#changes) {
        const seed = String(first + BigInt(takes.length));
        takes.push(await shoot({ ...shot.direction, seed, as_saved: false }, shot));
      }
      if (asked === this.#changes) this.#showTakes(takes);
    } finally {
      $("compare").disabled = this.#asking !== null;
    }
  }

  #showTakes(takes) {
    this.#takes = takes;
    this.player.compare(takes);
    $("compare").textContent = takes.length ? "Four more" : "Compare four";
    const choice = (take) => {
      const { seed } = take.direction;
      const onclick = () => (take === this.player.shot ? this.#showTakes([]) : this.#take(seed));
      return element("button", { onclick }, element("span", { textContent: `Seed ${seed}` }));
    };
    $("takes").replaceChildren(...takes.map(choice));
  }
}

try {
  new Director(JSON.parse($("data").textContent));
} catch (error) {
  report(error.message);
}
