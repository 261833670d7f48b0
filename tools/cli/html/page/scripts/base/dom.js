// Building elements. Strings only ever become text nodes, so nothing from a log is markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** Attributes named onX are listeners. Absent values and children (null, false) are left out. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

function present(items) {
  return items.flat(Infinity).filter((item) => item != null && item !== false);
}

/** html("p.note.wide", {title}, ...children). The attributes may be left out. */
function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const element = fill(document.createElement(tag), attributes, children);
  if (classes.length) element.classList.add(...classes);
  return element;
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/** A button that stays down. `changed` receives its new state. */
function toggle(label, pressed, changed, attributes = {}) {
  const flip = ({ currentTarget }) => {
    pressed = !pressed;
    currentTarget.setAttribute("aria-pressed", pressed);
    changed(pressed);
  };
  return button(label, flip, { "aria-pressed": pressed, ...attributes });
}

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

function greatest(numbers) {
  return numbers.reduce((most, number) => Math.max(most, number ?? -Infinity), -Infinity);
}
