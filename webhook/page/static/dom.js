// Builds elements. Strings only ever become text nodes, so nothing in a note can be markup.

export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

// Replies give commands between backticks.
export const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

const drawn = new WeakMap();

// Redraws only the rows that changed, so that a refresh doesn't take the keyboard's focus or a selection away.
export function syncList(list, items, draw) {
  const spare = new Map([...list.children].map((row) => [drawn.get(row), row]));
  const rows = items.map((item) => {
    const content = JSON.stringify(item);
    const row = spare.get(content) ?? draw(item);
    spare.delete(content);
    drawn.set(row, content);
    return row;
  });
  const kept = new Set(rows);
  const focused = [...list.children].findIndex((row) => !kept.has(row) && row.contains(document.activeElement));
  for (const row of [...list.children]) if (!kept.has(row)) row.remove();
  rows.forEach((row, index) => list.children[index] === row || list.insertBefore(row, list.children[index] ?? null));
  const successor = focused < 0 ? null : (rows[focused] ?? rows.at(-1));
  successor?.setAttribute("tabindex", "-1");
  successor?.focus({ preventScroll: true });
}
