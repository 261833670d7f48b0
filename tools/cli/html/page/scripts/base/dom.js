// Building elements. Strings only ever become text nodes, so nothing from a log is markup.

/** @import { Attributes, Content } from "../page_types.js" */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * Attributes named onX are listeners. Absent values and children (null, false) are left out.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on"))
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value != null) element.setAttribute(name, String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/**
 * @template T
 * @param {(T | false | null | undefined)[]} items
 */
export function present(items) {
  return /** @type {T[]} */ (items.filter((item) => item != null && item !== false));
}

/**
 * @param {Content} content
 * @returns {(Node | string)[]}
 */
export function nodesOf(content) {
  if (Array.isArray(content)) return content.flatMap(nodesOf);
  if (content == null || content === false) return [];
  return [content instanceof Node ? content : String(content)];
}

/**
 * An element that page.html has.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * html("p.note.wide", {title}, ...children). The attributes may be left out.
 * @param {string} selector
 * @param {...(Content | Attributes)} children
 */
export function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = /** @type {Attributes} */ (
    children[0]?.constructor === Object ? children.shift() : {}
  );
  const element = fill(
    document.createElement(tag),
    attributes,
    /** @type {Content[]} */ (children),
  );
  if (classes.length) element.classList.add(...classes);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Content} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

/**
 * @param {Content} label
 * @param {(() => void) | null} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * A button that stays down. `changed` receives its new state.
 * @param {Content} label
 * @param {boolean} pressed
 * @param {(pressed: boolean) => void} changed
 * @param {Attributes} attributes
 */
export function toggle(label, pressed, changed, attributes = {}) {
  const flip = () => {
    const down = element.getAttribute("aria-pressed") !== "true";
    element.setAttribute("aria-pressed", String(down));
    changed(down);
  };
  const element = button(label, flip, { "aria-pressed": pressed, ...attributes });
  return element;
}
