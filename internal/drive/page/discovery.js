// Finding what a visitor could operate. The driver decides what to do with it.
import { realm } from './base.js';
import { NATIVE_CONTROLS, describeControl, factsOf, isShown, pointOn } from './aiming.js';
import { handlersOn, targetsWithHandlers } from './listeners.js';
import { nameOf } from './roles.js';
import { routeTo } from './scrolling.js';
import { UNREAD, allRoots, attribute, idOf, labelOf, parentOf, queryAll } from './tree.js';

const MAX_CANDIDATES = 300, MAX_DELEGATES = 40;
const WIDGET_ROLES = ['button', 'link', 'tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'checkbox', 'radio', 'switch', 'option', 'slider', 'combobox', 'treeitem']
  .map(role => `[role=${role}]`).join();
const DELEGATED = /^(click|dblclick|mousedown|pointerdown|mouseover|pointerover)$/;

/** @type {Map<number, Element>} */
const discovered = new Map();
/** @type {WeakMap<CSSStyleSheet, {rules: number, selectors: string[]}>} */
const hoverCache = new WeakMap();

/** @param {CSSRuleList} rules @param {string} outer @returns {string[]} selectors for the elements that some rule waits to be hovered */
function hoverSelectorsIn(rules, outer) {
  return [...rules].flatMap((/** @type {any} */ rule) => {
    const own = rule.selectorText && (outer ? rule.selectorText.replaceAll('&', `:is(${outer})`) : rule.selectorText);
    const hovered = own?.includes(':hover') ? own.split(/,(?![^(]*\))/).filter((/** @type {string} */ part) => part.includes(':hover')) : [];
    const nested = rule.styleSheet ? hoverSelectors(rule.styleSheet) : rule.cssRules ? hoverSelectorsIn(rule.cssRules, own ?? outer) : [];
    return [...hovered.map((/** @type {string} */ part) => part.slice(0, part.indexOf(':hover')).trim()).filter(Boolean), ...nested];
  });
}

/** @param {CSSStyleSheet} sheet @returns {string[]} */
function hoverSelectors(sheet) {
  try {
    if (hoverCache.get(sheet)?.rules !== sheet.cssRules.length) {
      const usable = (/** @type {string} */ selector) => CSS.supports(`selector(${selector})`);
      hoverCache.set(sheet, { rules: sheet.cssRules.length, selectors: [...new Set(hoverSelectorsIn(sheet.cssRules, ''))].filter(usable) });
    }
    return hoverCache.get(sheet)?.selectors ?? [];
  } catch {
    return []; // Another origin's rules cannot be read.
  }
}

/** @returns {Set<Element>} */
function hoverStyled() {
  return new Set(allRoots().flatMap(root => {
    const selector = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(hoverSelectors).join();
    return selector ? [...root.querySelectorAll(selector)] : [];
  }));
}

/** @returns {Element[]} the outermost elements that show a hand */
function pointed() {
  const found = [];
  const queue = allRoots().flatMap(root => [...root.children]);
  for (const element of queue) {
    if (UNREAD.has(element.localName)) continue;
    const { display, cursor } = getComputedStyle(element);
    if (cursor === 'pointer') found.push(element);
    else if (display !== 'none') for (const child of element.children) queue.push(child);
  }
  return found;
}

/** @param {any} listening @returns {Element[]} the elements that a listener further out may be waiting for */
function delegatesOf(listening) {
  const isGlobal = listening === realm || listening === document || listening === document.body;
  const inside = [...(isGlobal ? document.body : listening)?.querySelectorAll('*') ?? []].filter(element => !UNREAD.has(element.localName));
  const marked = (/** @type {Element} */ element) => element.getAttributeNames().some(name => name.startsWith('data-') && !name.startsWith('data-v-'));
  const leaf = (/** @type {Element} */ element) => !element.childElementCount && element.textContent.trim() && element.textContent.length < 80
    && (!isGlobal || element.matches('[id], [class], li, td, th'));
  return inside.filter(element => (marked(element) && element.childElementCount < 4 || leaf(element)) && !parentOf(element)?.closest(NATIVE_CONTROLS))
    .slice(0, MAX_DELEGATES);
}

/** @param {EventTarget[]} targets @returns {Record<string, number>} for each type: 2 if it has code that never ran, 1 if a handler that never ran, else 0 */
function noveltyByType(targets) {
  /** @type {Record<string, number>} */
  const novelty = {};
  for (const { type, code, ranIn } of targets.flatMap(handlersOn)) novelty[type] = Math.max(novelty[type] ?? 0, !code.ran ? 2 : ranIn.size ? 0 : 1);
  return novelty;
}

/** @param {Element} element @returns {string} what kind of input it takes, if any */
function inputKind(element) {
  if (element instanceof HTMLInputElement) return element.readOnly ? '' : element.type;
  if (element instanceof HTMLTextAreaElement) return element.readOnly ? '' : 'textarea';
  return element.localName === 'select' ? 'select' : /** @type {HTMLElement} */ (element).isContentEditable ? 'textarea' : '';
}

/** @returns {object[]} the controls that can be reached now, the page itself first */
export function discover() {
  const page = document.documentElement;
  if (!page) return [];
  const globals = [realm, document, page, document.body].filter(Boolean);
  const listening = targetsWithHandlers(), hovered = hoverStyled();
  const native = new Set(queryAll(`${NATIVE_CONTROLS}, ${WIDGET_ROLES}`)), hand = new Set(pointed());
  const delegates = new Set(listening.filter(target => handlersOn(target).some(({ type }) => DELEGATED.test(type))).slice(0, 20).flatMap(delegatesOf));
  const own = /** @type {Element[]} */ (listening.filter(target => target instanceof Element && !globals.includes(target)));
  const candidates = [];
  discovered.clear();
  for (const element of new Set([page, ...own, ...native, ...hand, ...queryAll('[draggable=true]'), ...hovered, ...delegates])) {
    if (candidates.length === MAX_CANDIDATES) break;
    if (element === document.body || !isShown(element) || element.matches(':disabled')) continue;
    const route = element === page ? { moves: [], reachable: true } : routeTo(element);
    const point = route.moves.length ? undefined : pointOn(element);
    if (!route.reachable || (!route.moves.length && !point && element !== page)) continue;
    discovered.set(idOf(element), element);
    candidates.push({
      id: idOf(element), label: element === page ? 'page' : labelOf(element), isPage: element === page, name: element === page ? '' : nameOf(element),
      shape: `${element.localName} ${attribute(element, 'class')} ${attribute(element, 'type')}`,
      handlers: noveltyByType(element === page ? globals : [element]),
      clickable: native.has(element) || hand.has(element), delegate: delegates.has(element), hoverStyled: hovered.has(element),
      focusable: /** @type {HTMLElement} */ (element).tabIndex >= 0 || element.hasAttribute('tabindex'),
      draggable: attribute(element, 'draggable') === 'true', input: inputKind(element), facts: factsOf(point?.hit ?? element),
    });
  }
  return candidates;
}

/** @param {number} id @returns {import('./aiming.js').Control | null} a description of a discovered element that other passes can resolve */
export function describeDiscovered(id) {
  const element = discovered.get(id);
  if (element === document.documentElement) return { label: 'page', tag: 'html' };
  return element ? describeControl(element) : null;
}

/** @param {Element} element @returns {number} an id for describeDiscovered */
export function remember(element) {
  discovered.set(idOf(element), element);
  return idOf(element);
}

/** @param {number} id @returns {Element | undefined} */
export function recall(id) {
  return discovered.get(id);
}
