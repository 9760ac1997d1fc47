// Every word from a user or a file reaches the page through these, as text and never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Show a message over the scene; none takes it away. */
export function report(message = "") {
  $("error").textContent = message;
}
