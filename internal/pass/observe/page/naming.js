// Selectors for elements, and where elements and frames lie in the viewport.
import { allRoots, realm } from './lent.js';

const MAX_STEPS = 4;
/** @type {WeakMap<Element, string>} */
const selectors = new WeakMap();

/** @param {Element} element @returns {string} */
function stepTo(element) {
  const classes = [...element.classList].slice(0, 2).map(name => `.${CSS.escape(name)}`).join('');
  const kin = [...element.parentNode?.children ?? []].filter(other => other.localName === element.localName);
  const step = CSS.escape(element.localName) + classes;
  return kin.some(other => other !== element && other.matches(step)) ? `${step}:nth-of-type(${kin.indexOf(element) + 1})` : step;
}

/** @param {Element} element @returns {string} a short selector within its document or shadow root, which stays the same once given */
function selectorOf(element) {
  const known = selectors.get(element);
  if (known) return known;
  const root = /** @type {ParentNode} */ (/** @type {unknown} */ (element.getRootNode()));
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const id = at.getAttribute('id');
    steps.unshift(id ? `#${CSS.escape(id)}` : at === document.documentElement || at === document.body ? at.localName : stepTo(at));
    const isAnchored = steps[0].includes('.') || steps.length >= MAX_STEPS || at === document.body;
    if (id || (isAnchored && root.querySelectorAll(steps.join(' > ')).length <= 1)) break;
  }
  if (element.isConnected) selectors.set(element, steps.join(' > '));
  return steps.join(' > ');
}

/** @param {unknown} thing @returns {{target: string, within: string[]}} its name, and the shadow hosts around it */
export function nameOf(thing) {
  if (thing === realm || thing === document) return { target: thing === realm ? 'window' : 'document', within: [] };
  if (!(thing instanceof Element || thing instanceof ShadowRoot)) return { target: Object.prototype.toString.call(thing).slice(8, -1), within: [] };
  const within = [];
  for (let root = thing.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) within.unshift(selectorOf(root.host));
  return { target: thing instanceof Element ? selectorOf(thing) : ':host', within };
}

/** @param {Element} element @returns {number[] | undefined} x, y, width and height, if most of it or of the viewport is covered */
export function shownBox(element) {
  if (!element.isConnected) return undefined;
  const { x, y, width, height } = element.getBoundingClientRect();
  const shown = Math.min(y + height, innerHeight) - Math.max(y, 0);
  const isShown = width + height > 0 && x < innerWidth && x + width >= 0 && shown >= Math.min(height, innerHeight) / 2;
  return isShown && element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) ? [x, y, width, height] : undefined;
}

/** @param {Window} child @returns {number} */
function indexInParent(child) {
  for (let i = 0; i < child.parent.length; i++) if (child.parent[i] === child) return i;
  return -1;
}

/** @returns {string} this document's frame as indexes from the top, which any origin may read */
export function framePlace() {
  let place = '';
  for (let at = /** @type {Window} */ (window); at !== at.parent; at = at.parent) place = `/${indexInParent(at)}${place}`;
  return place;
}

/** @returns {object[]} the frames in this document, each with its place */
export function childFrames() {
  const owners = allRoots().flatMap(root => [...root.querySelectorAll('iframe, frame, object')]);
  return /** @type {HTMLIFrameElement[]} */ (owners).flatMap(owner => {
    if (!owner.contentWindow) return [];
    const { x, y } = owner.getBoundingClientRect(), { target, within } = nameOf(owner);
    return [{
      place: `${framePlace()}/${indexInParent(owner.contentWindow)}`, path: [...within, target],
      x: x + owner.clientLeft, y: y + owner.clientTop, shown: Boolean(shownBox(owner)), srcdoc: owner.getAttribute('srcdoc') ?? '',
    }];
  });
}
