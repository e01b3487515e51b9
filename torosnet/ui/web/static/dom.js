// Everything is written into the page through these, and so only ever as text.

export const $ = (id) => document.getElementById(id);

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// A screen reader announces every change, so what is the same is left alone.
export function write(element, text) {
  if (element.textContent !== (text ?? "")) element.textContent = text;
}

// Leaving the same children alone also keeps the focus, and the tap that is under way.
export function fill(element, children) {
  const old = element.children;
  if (children.length === old.length && children.every((child, i) => child.isEqualNode(old[i])))
    return;
  const isLonger = children.length > old.length;
  const wasAtEnd = element.scrollTop + element.clientHeight >= element.scrollHeight - 2;
  element.replaceChildren(...children);
  if (isLonger || wasAtEnd) scrollToEnd(element);
}

export function scrollToEnd(element) {
  element.scrollTop = element.scrollHeight;
}
