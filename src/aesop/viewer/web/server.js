// Calls to `app.py`. A failure is thrown as an error whose message is fit to show, with the `fields` that it is about.

import { unpack } from "shot";

async function post(path, query, body, signal) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, { method: "POST", body, signal }).catch(() => {
    throw Object.assign(new Error("The server does not answer. Is `aesop view` still running?"), { isAway: true });
  });
  if (response.ok) return response;
  const isJson = response.headers.get("Content-Type").startsWith("application/json");
  throw Object.assign(new Error(), isJson ? await response.json() : { message: await response.text() });
}

const ask = (path, value, query = {}, signal) => post(path, query, JSON.stringify(value), signal);

/** `known` is a shot whose actors and set need not be sent again. */
export async function film(work, known) {
  const response = await ask("shot", work, Object.values(known?.digests ?? {}).map((digest) => ["has", digest]));
  return Object.assign(unpack(await response.arrayBuffer(), known), { work });
}

/** The changes to the work that cover its scene. */
export const cover = async (work) => (await ask("cover", work)).json();

/** A `seed` for another take of one beat, and whether it `is_alone` in changing. */
export const retake = async (work, beat) => (await ask("retake", work, { beat })).json();

/** Store the first file, with the others beside it. Gives the entry by which a work refers to it. */
export async function upload(blobs) {
  const form = new FormData();
  for (const blob of blobs) form.append("file", blob, "file");
  return (await post("upload", blobs.map(({ name }) => ["name", name]), form)).json();
}

/** The changes to the work that open stored files in a role. */
export const open = async (work, files, role, options) => (await ask("open", { work, files, role, options })).json();

export const storeJournal = (key, text) => post("journal", { key }, text);

export async function download(name, path, query, work, signal) {
  const href = URL.createObjectURL(await (await ask(path, work, query, signal)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
