// Walking the document, shadow roots included, and naming its elements.
import { apply, collapse, config, hook } from './base.js';

/** @type {WeakMap<Element, ShadowRoot>} */
const shadowRoots = new WeakMap();
/** @type {Set<Document | ShadowRoot>} */
const knownRoots = new Set();
/** @type {((root: Document | ShadowRoot) => void)[]} */
export const rootWatchers = [];
export const seen = { closedShadowRoot: false };

/** @param {ShadowRoot} root */
export function adoptRoot(root) {
  if (knownRoots.has(root)) return;
  seen.closedShadowRoot ||= root.mode === 'closed';
  shadowRoots.set(root.host, root);
  knownRoots.add(root);
  for (const watcher of rootWatchers) watcher(root);
}

export function installTree() {
  hook(Element.prototype, 'attachShadow', (original, host, args) => {
    const root = apply(original, host, args);
    adoptRoot(root);
    return root;
  });
}

/** @param {Element} element @returns {ShadowRoot | undefined} its shadow root, open or closed */
export function shadowOf(element) {
  if (element.shadowRoot) adoptRoot(element.shadowRoot);
  return shadowRoots.get(element);
}

/** @returns {(Document | ShadowRoot)[]} the document and the shadow roots in it */
export function allRoots() {
  return [document, ...[...knownRoots].filter(root => root.isConnected)];
}

/** @param {string} selector @returns {Element[]} */
export function queryAll(selector) {
  return allRoots().flatMap(root => [...root.querySelectorAll(selector)]);
}

/** @param {Node} node @returns {Element | null} the element that it is drawn inside */
export function parentOf(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent?.nodeType === Node.ELEMENT_NODE ? /** @type {Element} */ (parent) : null;
}

/** @param {Element | null} element @returns {Element[]} the element and those around it, innermost first */
export function lineage(element) {
  const line = [];
  for (let at = element; at; at = parentOf(at)) line.push(at);
  return line;
}

/** @returns {Element | null} */
export function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element === document.body ? null : element;
}

/** @type {WeakMap<object, number>} */
const ids = new WeakMap();
let lastId = 0;

/** @param {object} thing @returns {number} the number in its wa: id, which means nothing outside this document */
export function idOf(thing) {
  let id = ids.get(thing);
  if (!id) ids.set(thing, id = ++lastId);
  return id;
}

/** Reads the attribute, because a form's field named "id" hides the property. @param {Element} element @param {string} name @returns {string} */
export function attribute(element, name) {
  return element.getAttribute(name) ?? '';
}

/** @param {EventTarget} target @returns {string} a short name for reports */
export function labelOf(target) {
  if (!(target instanceof Element)) return target instanceof ShadowRoot ? `${labelOf(target.host)} #shadow-root` : target instanceof Document ? 'document' : 'window';
  if (attribute(target, 'id')) return `#${attribute(target, 'id')}`;
  const name = collapse(attribute(target, 'aria-label') || attribute(target, 'placeholder') || (target.childElementCount < 4 ? target.textContent.slice(0, 200) : ''));
  return target.localName + [...target.classList].slice(0, 2).map(word => `.${word}`).join('') + (name && name.length <= 40 ? ` "${name}"` : '');
}

/** Leaves out what differs between two copies of a site wherever they are served. @param {string} text @returns {string} */
export function withoutOrigin(text) {
  if (!/:\/\/|blob:|%3A%2F%2F/.test(text)) return text;
  return text.replace(/blob:[^"')\s]*[\da-f]{8}-[\da-f-]{27}/g, 'blob:').replaceAll(`${config.origin}/`, '/').replaceAll(encodeURIComponent(`${config.origin}/`), '%2F');
}

/** Code and metadata are how a page is made, not what it does. */
export const UNREAD = new Set(['script', 'style', 'link', 'meta', 'base', 'head', 'noscript', 'template']);

/** @param {Node} node @returns {boolean} whether it is in the panel that a framework's dev server adds, which is no part of the app */
export function isInDevTools(node) {
  const root = node.getRootNode();
  return root instanceof ShadowRoot && (/^(nextjs-portal|astro-dev-toolbar)$/.test(root.host.localName) || isInDevTools(root.host));
}
