// Shorthands for finding and making elements. Text is added as text, and never parsed as HTML.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, ...children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, ...children);
}

export function fill(element, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Rewriting a text with itself would make a screen reader say it again.
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
