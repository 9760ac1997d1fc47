// Lists whose rows outlive a render, so that none is replaced under the caret or in the middle of a click.

import { $ } from "dom";

export const part = (row, name) => row.querySelector(`[name=${name}]`);

/** Give `list` a copy of the template for each item, and call `update` with each row, item and index. */
export function fillRows(list, template, items, update) {
  while (list.children.length > items.length) list.lastElementChild.remove();
  while (list.children.length < items.length) list.append($(template).content.firstElementChild.cloneNode(true));
  items.forEach((item, i) => update(list.children[i], item, i));
}

/** A click's text node must stay too. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Each choice is [value, label]. */
export function setChoices(list, choices) {
  const now = [...list.options].map(({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(now) === JSON.stringify(choices)) return;
  list.replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
}
