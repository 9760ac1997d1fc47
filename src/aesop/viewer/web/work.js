// The work: all that the user has asked for, as `work.py` reads it. It is never changed, only replaced, and it holds
// each field as the text that was typed. These functions give the changes that an action makes to it.

export const NEW_BEAT = { prompt: "pull back", seconds: "", intensity: "1", cut: false, name: "", seed: "" };

const rounded = (seconds) => String(Number(seconds.toFixed(3)));
export const number = (text) => Number(text.replace(",", ".").trim() || NaN);

/** The value at a path such as "beats.2.prompt". */
export const valueAt = (work, path) => path.split(".").reduce((value, key) => value?.[key], work);

export function withValue(work, path, value) {
  const replaced = (old, [key, ...deeper]) => {
    const inner = deeper.length ? replaced(old[key], deeper) : value;
    return Array.isArray(old) ? old.with(Number(key), inner) : { ...old, [key]: inner };
  };
  return replaced(work, path.split("."));
}

const later = (seed, steps) => String(BigInt(seed.match(/^\s*(\d+)\s*$/)?.[1] ?? 0) + BigInt(steps));

export const newActor = (work) => ({ actor_seed: later(work.actor_seed, 1) });

/** The take that lies `steps` on. A beat with a seed of its own moves on too. */
export const newTake = (work, steps = 1) => ({
  seed: later(work.seed, steps),
  beats: work.beats.map((beat) => ({ ...beat, seed: beat.seed && later(beat.seed, steps) })),
});

/** The seconds of each beat of a motion that lasts `total`. The last has what is left, which may be negative. */
export function lengths({ beats }, total) {
  const given = beats.slice(0, -1).map((beat) => number(beat.seconds) || 0);
  return [...given, given.reduce((left, seconds) => left - seconds, total)];
}

const timed = (beats, seconds) => ({
  beats: beats.map((beat, i) => ({ ...beat, seconds: i < beats.length - 1 ? rounded(seconds[i]) : "" })),
});

/** The new beat takes the second half of the last, so that no other border moves. */
export function addBeat(work, total) {
  const seconds = lengths(work, total);
  const half = Math.round(5 * seconds.pop()) / 10;
  return timed([...work.beats, NEW_BEAT], [...seconds, half > 0 ? half : 1]);
}

/** Its time goes to the beat before it, or else to the one after. */
export function removeBeat(work, i, total) {
  const seconds = lengths(work, total);
  seconds[i ? i - 1 : 1] += seconds[i];
  return timed(work.beats.toSpliced(i, 1), seconds.toSpliced(i, 1));
}

/** Let beat `i` start at `time`, leaving it and the beat before `shortest` seconds. */
export function moveBorder(work, i, time, total, shortest) {
  const seconds = lengths(work, total);
  const start = seconds.slice(0, i - 1).reduce((sum, each) => sum + each, 0);
  const both = seconds[i - 1] + seconds[i];
  seconds[i - 1] = Number(rounded(Math.max(Math.min(time - start, both - shortest), shortest)));
  seconds[i] = both - seconds[i - 1];
  return timed(work.beats, seconds);
}

export const removePin = (work, frame) => ({ pins: work.pins.filter((pin) => pin.frame !== frame) });

export const addPin = (work, pin) => ({
  pins: [...removePin(work, pin.frame).pins, pin].sort((a, b) => a.frame - b.frame),
});

/** The file's name goes with it, where each file has one. */
export function removeFile({ files, names, keep }, i) {
  const each = names.split(",");
  return {
    files: files.toSpliced(i, 1),
    names: each.length === files.length ? each.toSpliced(i, 1).join(",").trim() : names,
    keep: i ? keep : [],
  };
}
