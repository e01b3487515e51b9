// Everything is written into the page through these, and so only ever as text.

const $ = (id) => document.getElementById(id);
const range = (length) => [...Array(length).keys()];
const timers = {};

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// A screen reader announces every change, so what is the same is left alone.
function write(element, text) {
  if (element.textContent !== (text || "")) element.textContent = text || "";
}

// A child that is the same is left alone too. That keeps the focus and the tap that is under way,
// and does not start its animation again.
function fill(element, children) {
  children.forEach((child, i) => {
    const old = element.children[i];
    if (!old) element.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (element.children.length > children.length) element.lastElementChild.remove();
}

function fillWithText(element, tag, sentences) {
  fill(
    element,
    sentences.map((sentence) => make(tag, "", sentence)),
  );
}

// Does the work after a delay, in place of any that is waiting under the same name.
function later(name, delay, work) {
  clearTimeout(timers[name]);
  timers[name] = setTimeout(work, delay);
}
