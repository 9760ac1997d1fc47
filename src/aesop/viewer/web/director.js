// The page that `aesop view` serves: the player, and the controls round one session.

import { Beats } from "beats";
import { Borders } from "borders";
import { $, report } from "dom";
import { Exports } from "exports";
import { Fields } from "fields";
import { Files } from "files";
import { History } from "history";
import { Journal } from "journal";
import { Opening } from "opening";
import { ReadingOptions } from "options";
import { Pins } from "pins";
import { Player } from "player";
import { setChoices } from "rows";
import { Session } from "session";
import { Takes } from "takes";
import { Understood } from "understood";

function direct(setup) {
  const player = new Player();
  const session = new Session(new Journal(setup.journal));
  const fields = new Fields(session);
  const beats = new Beats(session, player.transport);
  const opening = new Opening(session, setup);
  session.watch(() => {
    const { shot, work } = session;
    if (shot && shot !== player.shot) player.show(shot);
    const rare = setup.aspects.includes(work.aspect) ? [] : [[work.aspect, `${Number(work.aspect).toFixed(2)}:1`]];
    setChoices($("aspect"), [...setup.aspects.map((name) => [name, name]), ...rare]);
  });
  for (const view of [
    beats,
    opening,
    new Borders(session, player.transport),
    new Understood(session, beats, fields),
    new Files(session, opening),
    new ReadingOptions(session, opening, setup.options),
    new Pins(session, player),
    new Takes(session, player),
    new Exports(session, setup.formats),
    new History(session, player, beats, setup.journal.fresh.work),
    fields, // last, as it fills the controls that the others have made
  ]) {
    session.watch(() => view.render());
  }
  // By the second click of a double click, another button may have moved under the pointer.
  const isStray = ({ detail, target }) => detail > 1 && target.closest("button:not([data-repeats], #play)");
  addEventListener("click", (event) => isStray(event) && event.stopPropagation(), true);
  session.render();
  session.settle();
}

try {
  direct(JSON.parse($("data").textContent));
} catch (error) {
  report(error.message);
}
