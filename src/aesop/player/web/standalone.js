// The page that `-o shot.html` writes: it plays the shot that it holds.

import { $, report } from "dom";
import { Player } from "player";
import { unpack } from "shot";

try {
  const zipped = await fetch(`data:;base64,${JSON.parse($("data").textContent).packet}`);
  const packet = await new Response(zipped.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  new Player().show(unpack(packet));
} catch (error) {
  report(error.message);
}
