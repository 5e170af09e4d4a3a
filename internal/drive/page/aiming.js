// Finding a control again, choosing the point to act on, and the facts by which the driver may decline it.
import { collapse } from './base.js';
import { handlersOn } from './listeners.js';
import { nameOf, roleOf, wordsIn } from './roles.js';
import { attribute, labelOf, lineage, queryAll, shadowOf } from './tree.js';

/** @typedef {{label: string, selector?: string, tag?: string, id?: string, class?: string, role?: string, name?: string, nth?: number, nthNamed?: number}} Control */

export const NATIVE_CONTROLS = 'a[href], area[href], button, input, select, textarea, summary, label, [contenteditable]:not([contenteditable=false])';
const SHORT_WORDING = 80;

/** @param {Element} element @returns {boolean} */
export const isShown = element => element.checkVisibility({ visibilityProperty: true });
/** @param {Element} element @returns {string} */
const classesOf = element => [...element.classList].sort().join(' ');

/** @param {Control} control @returns {Element[]} the shown elements of its tag, id and name, and of its classes if any are */
function twinsOf({ tag = '', id = '', name = '', class: classes = '' }) {
  const kin = queryAll(CSS.escape(tag)).filter(element => attribute(element, 'id') === id && isShown(element));
  // An id alone tells an element, so that one whose text differs is still operated.
  if (id && kin.length === 1) return kin;
  const alike = kin.filter(element => classesOf(element) === classes), named = (/** @type {Element} */ element) => nameOf(element) === name;
  for (const found of [() => alike.filter(named), () => (name ? kin.filter(named) : []), () => (alike.length === 1 && classes ? alike : [])]) {
    const elements = found();
    if (elements.length) return elements;
  }
  return [];
}

/** @param {Control} control @returns {Element[]} the innermost shown elements that a visitor would take for it */
function namesakesOf({ role = '', name = '' }) {
  const all = queryAll(role ? `${NATIVE_CONTROLS}, [role], h1, h2, h3, h4, h5, h6, img, nav, table` : 'body *')
    .filter(element => roleOf(element) === role && isShown(element) && nameOf(element) === name);
  return all.filter(element => !all.some(other => other !== element && element.contains(other)));
}

/** @param {Element} element @returns {Control} */
export function describeControl(element) {
  const control = {
    label: labelOf(element), tag: element.localName, id: attribute(element, 'id'), class: classesOf(element), role: roleOf(element), name: nameOf(element),
  };
  const nthNamed = control.role ? namesakesOf(control).indexOf(element) : 0;
  return { ...control, nth: Math.max(0, twinsOf(control).indexOf(element)), nthNamed: Math.max(0, nthNamed) };
}

/** A selector is a position, not an identity, so a control is found by what it is. @param {Control} control @returns {Element | undefined} */
export function resolveControl(control) {
  if (control.selector) return queryAll(control.selector).find(isShown);
  if (control.tag === 'html') return document.documentElement;
  const twin = twinsOf(control)[control.nth ?? 0];
  if (twin && (control.id || control.name || control.class || !control.role)) return twin;
  return (control.role || control.name ? namesakesOf(control)[control.nthNamed ?? 0] : undefined) ?? twin;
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

/** @param {Element} element @returns {boolean} */
function isOperable(element) {
  return element.matches(`${NATIVE_CONTROLS}, [role], [tabindex]`) || handlersOn(element).some(({ type }) => /click|down|up$/.test(type));
}

/**
 * What acting on an element would set off. A press goes to everything around it, so all of that is read.
 * @param {Element} hit the innermost element that the pointer or the key reaches
 */
export function factsOf(hit) {
  const line = lineage(hit);
  const label = /** @type {HTMLLabelElement | undefined} */ (line.find(element => element instanceof HTMLLabelElement));
  if (label?.control && !line.includes(label.control)) line.unshift(label.control);
  /** @type {any} */
  const field = line.find(element => element.matches('button, input, select, textarea'));
  const link = line.find(element => element.matches('a[href], area[href], a[*|href]'));
  const form = field?.form ?? line.find(element => element instanceof HTMLFormElement);
  const wording = [];
  for (const [depth, element] of line.entries()) {
    if (element === document.body || element === document.documentElement || (depth > 1 && !isOperable(element))) continue;
    const isOwn = element.matches(`${NATIVE_CONTROLS}, [role=button], [role=link], [role=menuitem]`);
    const words = collapse(wordsIn(element, 200));
    // The text of a wide container, or of a neighbouring control, says nothing about this spot.
    if (isOwn || (words.length <= SHORT_WORDING && !element.querySelector(NATIVE_CONTROLS))) wording.push(nameOf(element), words);
    wording.push(...['aria-label', 'title', 'alt', 'data-action'].map(name => attribute(element, name)));
    // An icon button has only its markup to say what it does.
    if ((isOwn || depth === 0) && !/\p{L}/u.test(words)) wording.push(`${attribute(element, 'id')} ${attribute(element, 'class')}`);
  }
  return {
    page: location.href,
    href: link ? URL.parse(attribute(link, 'href') || attribute(link, 'xlink:href'), document.baseURI)?.href ?? '' : '',
    target: link ? attribute(link, 'target') || (document.querySelector('base[target]')?.getAttribute('target') ?? '') : '',
    download: Boolean(link?.hasAttribute('download')),
    tag: field?.localName ?? '',
    type: field?.type ?? '',
    fieldNames: field ? ['name', 'id', 'autocomplete', 'placeholder'].map(name => attribute(field, name)).join(' ') : '',
    inForm: Boolean(form),
    formHasPassword: Boolean(form?.querySelector('input[type=password]')),
    isFrame: hit.localName === 'iframe',
    wording: [...new Set(wording.map(collapse).filter(Boolean))].join('\n'),
  };
}
