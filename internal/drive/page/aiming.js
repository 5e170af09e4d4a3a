// Finding a control again, and choosing the point to act on.
import { nameOf, roleOf } from './roles.js';
import { scrollRange } from './scrolling.js';
import { attribute, focusedElement, labelOf, lineage, queryAll, shadowOf } from './tree.js';

/**
 * @typedef {{label: string, selector?: string, tag?: string, id?: string, class?: string, role?: string, name?: string,
 *   nth?: number, nthNamed?: number, box?: number[]}} Control
 */

export const NATIVE_CONTROLS = 'a[href], area[href], button, input, select, textarea, summary, label, [contenteditable]:not([contenteditable=false])';
const FOCUSABLE = ':is(a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]):not(:disabled)';

/** @param {Element} element @returns {boolean} */
export const isShown = element => element.checkVisibility({ visibilityProperty: true });
/** @param {Element} element @returns {string} */
const classesOf = element => [...element.classList].sort().join(' ');
/** @param {Element} element @returns {number[]} its left, top, right and bottom in the viewport */
function edgesOf(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return [left, top, right, bottom].map(Math.round);
}

/** Spaces between tags come and go with the build. @param {string} name @returns {(element: Element) => boolean} */
function calledBy(name) {
  const letters = (/** @type {string} */ text) => text.replaceAll(' ', '').slice(0, 60), wanted = letters(name);
  return element => letters(nameOf(element)) === wanted;
}

/** @param {Control} control @returns {Element[]} the shown elements of its tag, id and name, and of its classes if any are */
function twinsOf({ tag = '', id = '', name = '', class: classes = '' }) {
  const kin = queryAll(CSS.escape(tag)).filter(element => attribute(element, 'id') === id && isShown(element));
  // An id alone tells an element, so that one whose text differs is still operated.
  if (id && kin.length === 1) return kin;
  const alike = kin.filter(element => classesOf(element) === classes), named = calledBy(name);
  for (const found of [() => alike.filter(named), () => (name ? kin.filter(named) : []), () => (alike.length === 1 && classes ? alike : [])]) {
    const elements = found();
    if (elements.length) return elements;
  }
  return [];
}

/** @param {Control} control @returns {Element[]} the innermost shown elements that a visitor would take for it */
function namesakesOf({ role = '', name = '' }) {
  const named = calledBy(name);
  const all = queryAll(role ? `${NATIVE_CONTROLS}, [role], h1, h2, h3, h4, h5, h6, img, nav, table, dialog, progress, meter` : 'body *')
    .filter(element => roleOf(element) === role && isShown(element) && named(element));
  return all.filter(element => !all.some(other => other !== element && element.contains(other)));
}

/** @param {Element} element @returns {Control} */
export function describeControl(element) {
  const control = {
    label: labelOf(element), tag: element.localName, id: attribute(element, 'id'), class: classesOf(element), role: roleOf(element), name: nameOf(element),
  };
  const nthNamed = control.role ? namesakesOf(control).indexOf(element) : 0;
  return { ...control, nth: Math.max(0, twinsOf(control).indexOf(element)), nthNamed: Math.max(0, nthNamed), box: edgesOf(element) };
}

/** @param {Element} element @param {number[]} box @returns {boolean} */
const fills = (element, box) => edgesOf(element).every((edge, i) => Math.abs(edge - box[i]) <= 1);

/** @param {number[]} box @returns {Element | undefined} what fills a box; of several wrappers, the one that scrolls or takes the focus */
function elementFilling(box) {
  const filling = queryAll('*').filter(element => fills(element, box) && isShown(element));
  return filling.find(element => Object.values(scrollRange(element)).some(Boolean)) ?? filling.find(element => element.matches(FOCUSABLE)) ?? filling.at(-1);
}

/** A selector is a position, not an identity, so a control is found by what it is. @param {Control} control @returns {Element | undefined} */
export function resolveControl(control) {
  if (control.selector) return queryAll(control.selector).find(isShown);
  if (control.tag === 'html') return document.documentElement;
  const { box, role, name, nth = 0, nthNamed = 0 } = control, twin = twinsOf(control)[nth];
  // In other markup the same tag and classes may be something else, and a visitor goes by the role and name, or else the place.
  if (box && !(twin && fills(twin, box))) {
    const found = role ? namesakesOf(control).find(element => fills(element, box)) : elementFilling(box);
    if (found) return found;
  }
  if (twin && (control.id || name || control.class || !role)) return twin;
  return (role || name ? namesakesOf(control)[nthNamed] : undefined) ?? twin;
}

/** @param {Element} element @returns {HTMLElement | undefined} itself if it takes the focus, or else the first thing in it that does */
export function focusableIn(element) {
  const inside = () => [element, shadowOf(element)].flatMap(root => [...root?.querySelectorAll(FOCUSABLE) ?? []]).find(isShown);
  return /** @type {HTMLElement | undefined} */ (element.matches(FOCUSABLE) || element instanceof HTMLElement && element.tabIndex >= 0 ? element : inside());
}

/** Keys that a container listens for go to whatever in it has the focus. @param {Element} element @returns {HTMLElement} what is to have the focus */
export function focusTarget(element) {
  const target = focusableIn(element) ?? element, focused = focusedElement();
  return /** @type {HTMLElement} */ (target !== element && lineage(focused).includes(element) ? focused : target);
}

/** @param {number} x @param {number} y @returns {Element | null} */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;) element = inner;
  return element;
}

const TRIED_POINTS = [[0.5, 0.5], [0.25, 0.25], [0.75, 0.75], [0.75, 0.25], [0.25, 0.75], [0.05, 0.5], [0.95, 0.5], [0.5, 0.05], [0.5, 0.95]];

/** @param {Element} element @returns {{x: number, y: number, hit: Element} | undefined} a point that reaches it, and if possible no control inside it */
export function pointOn(element) {
  const rects = element === document.documentElement ? [new DOMRect(0, 0, innerWidth, innerHeight)] : [...element.getClientRects()];
  let second;
  for (const rect of rects.slice(0, 3)) {
    const left = Math.max(rect.left, 0), top = Math.max(rect.top, 0);
    const width = Math.min(rect.right, innerWidth) - left, height = Math.min(rect.bottom, innerHeight) - top;
    if (width < 1 || height < 1) continue;
    for (const [across, down] of TRIED_POINTS) {
      const x = Math.max(1, Math.floor(left + width * across)), y = Math.floor(top + height * down);
      const line = lineage(elementAt(x, y)), depth = line.indexOf(element);
      if (depth < 0) continue;
      if (!line.slice(0, depth).some(inner => inner.matches(`${NATIVE_CONTROLS}, iframe`))) return { x, y, hit: line[0] };
      second ??= { x, y, hit: line[0] };
    }
  }
  return second;
}
