// Calls to `app.py`. A failure is thrown as an error whose message is fit to show.

import { Shot, unpack } from "shot";

const GONE = 410;

async function post(path, query, body, signal) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, { method: "POST", body, signal }).catch(() => {
    throw new Error("the server does not answer; is `aesop view` still running?");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

/** What the server found in a file, with the key that names it there and all that is needed to send it again. */
export async function upload(blob, options) {
  const response = await post("open", { ...options, name: blob.name }, blob);
  return { ...(await response.json()), blob, options };
}

async function ask(path, query, { file, ...settings }, signal) {
  const send = () => post(path, query, JSON.stringify({ ...settings, file: file?.key }), signal);
  return send().catch(async (error) => {
    if (error.status !== GONE || !file.blob) throw error;
    file.key = (await upload(file.blob, file.options)).key;
    return send();
  });
}

/** `known` is a shot whose figure need not be sent again. */
export async function shoot(direction, known) {
  const response = await ask("shot", { has: known?.actor ?? "" }, direction);
  const { shot, figure, command } = unpack(await response.arrayBuffer());
  return new Shot({ ...shot, command, direction }, figure ?? known.figure);
}

export async function download(name, path, query, direction, signal) {
  const href = URL.createObjectURL(await (await ask(path, query, direction, signal)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
