// Whom Space and the side arrows belong to: the control that has the focus, or else playback.

const SIDEWAYS = ["ArrowLeft", "ArrowRight"];

/** A click leaves a control focused, but only a control that was reached with Tab is meant to be pressed with Space. */
export function onPlaybackKey(press) {
  let isTabbed = false;
  addEventListener("pointerdown", () => (isTabbed = false), true);
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    isTabbed ||= key === "Tab";
    if (![" ", ...SIDEWAYS].includes(key) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("input:not([type])") || (target.id !== "scrub" && uses(target, key, isTabbed))) return;
    event.preventDefault();
    if (!isTabbed && !target.matches("[type=range]")) target.blur();
    press(event);
  });
}

function uses(control, key, isTabbed) {
  if (control.matches("[type=range]")) return key !== " ";
  return isTabbed && control.matches(key === " " ? "button, input, select, summary" : "[type=radio], select");
}
