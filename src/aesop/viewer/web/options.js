// The options for reading motion files, with what was guessed: for the work's files, and for refused ones.

import { $ } from "dom";
import { fillRows, setChoices, setText } from "rows";

export class ReadingOptions {
  /** `fields` are the `OPTION_FIELDS` of `fields.py`. */
  constructor(session, opening, fields) {
    Object.assign(this, { session, opening, fields });
    $("retry").onchange = () => opening.retry(Object.fromEntries(new FormData($("retry"))));
    $("retry").onsubmit = $("reading").onsubmit = (event) => event.preventDefault();
    $("forget").onclick = () => opening.forget();
  }

  render() {
    this.#renderOwn();
    const { refused } = this.opening;
    $("refused").hidden = !refused;
    setText($("refused-name"), refused?.files.map(({ name }) => name).join(", ") ?? "");
    fillRows($("retry"), "option", refused ? this.fields : [], (row, field) => {
      row.hidden = !refused.wanted.includes(`options.${field.name}`);
      fillOption(row, field);
    });
  }

  /** A rare option shows only if the file has a use for it, or it is given. */
  #renderOwn() {
    const { work, shotOfFiles: shot } = this.session;
    const choices = shot?.choices ?? {};
    const guessed = this.fields.filter(({ name }) => choices[name]?.origin === "guessed");
    const guesses = guessed.map(({ name, label }) => `${label} ${choices[name].value}`).join(", ");
    $("reading-options").hidden = !work.files.length || Boolean(shot?.is_saved);
    setText($("guessed"), guesses && `guessed: ${guesses}`);
    fillRows($("reading"), "option", this.fields, (row, field) => {
      const { name } = field;
      row.hidden = field.is_rare && !(name in choices) && !work.options[name];
      fillOption(row, field, choices[name], work.options[name]).dataset.field = `options.${name}`;
    });
  }
}

/** Gives the row's control: a menu if all that the option can take is known, or else a field with suggestions. */
function fillOption(row, { name, label, hint, values, is_open: isOpen, is_rare: isRare }, choice, given) {
  const [caption, input, suggestions, menu] = row.children;
  const unset = choice && choice.origin !== "given" ? `${choice.value} (${choice.origin})` : hint;
  const isTyped = isOpen && !(isRare && choice);
  const offered = new Set([...(choice?.alternatives ?? []), ...values].map(String));
  if (given && !isTyped) offered.add(given);
  const pairs = [...offered].map((value) => [value, value]);
  const [control, other] = isTyped ? [input, menu] : [menu, input];
  setText(caption, label);
  input.placeholder = unset;
  input.setAttribute("list", (suggestions.id = `${row.parentElement.id}-${name}`));
  if (isTyped) setChoices(suggestions, pairs);
  else setChoices(menu, [["", unset], ...pairs]);
  Object.assign(other, { hidden: true, name: "" });
  delete other.dataset.field;
  return Object.assign(control, { hidden: false, name, ariaLabel: label });
}
