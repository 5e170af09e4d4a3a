// Finding what a visitor could operate. The driver decides what to do with it.
import { hashText, realm } from './base.js';
import { NATIVE_CONTROLS, describeControl, focusableIn, isShown, pointOn } from './aiming.js';
import { factsOf } from './facts.js';
import { describeField } from './fields.js';
import { handlersOn, targetsWithHandlers } from './listeners.js';
import { nameOf } from './roles.js';
import { selectorFinder } from './rules.js';
import { routeTo } from './scrolling.js';
import { UNREAD, allRoots, attribute, focusedElement, idOf, isInDevTools, labelOf, lineage, parentOf, queryAll } from './tree.js';

const MAX_CANDIDATES = 300, MAX_DELEGATES = 40, MAX_ALIKE_CELLS = 9, MAX_LINKS = 100;
const WIDGET_ROLES = ['button', 'link', 'tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'checkbox', 'radio', 'switch', 'option', 'slider', 'combobox', 'treeitem']
  .map(role => `[role=${role}]`).join();
const PLAYERS = 'audio[controls], video[controls]';
const DELEGATED = /^(click|dblclick|mousedown|pointerdown|mouseover|pointerover)$/;

/** @type {Map<number, Element>} */
const discovered = new Map();
/** @typedef {'hover' | 'focus' | 'active'} State */

/** @param {State} state @returns {ReturnType<typeof selectorFinder>} what finds selectors for the elements that some rule waits for to be in a state */
function waitingFor(state) {
  // An escaped colon, as in the class .md\:hover\:underline, is part of a name.
  const pattern = new RegExp(`(?<!\\\\):${state}`);
  return selectorFinder(pattern, part => part.slice(0, part.search(pattern)).replace(/:(is|where|not)\($/, '').trimStart().replace(/^$|(?<=[ >+~])$/, state === 'focus' ? '*' : ''));
}

const waitingSelectors = { hover: waitingFor('hover'), focus: waitingFor('focus'), active: waitingFor('active') };

/** @returns {Set<Element>} */
function hoverStyled() {
  return new Set(allRoots().flatMap(root => {
    const selector = waitingSelectors.hover(root).join();
    return selector ? [...root.querySelectorAll(selector)] : [];
  }));
}

/** @type {WeakMap<Element, Partial<Record<State, string>>>} */
const stateLooks = new WeakMap();

/** @param {Element} element @param {State} state @returns {string} stands for the rules for a state that applied to it when it was first seen */
function lookOf(element, state) {
  const known = stateLooks.get(element) ?? {};
  stateLooks.set(element, known);
  if (known[state] === undefined) {
    const applying = waitingSelectors[state](/** @type {Document} */ (element.getRootNode())).filter(selector => element.matches(selector));
    known[state] = applying.length ? hashText(applying.join()) : '';
  }
  return known[state];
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
  // Libraries listen for presses on the whole page only to know whether a button is down.
  const picksText = !isGlobal || handlersOn(listening).some(({ type }) => /click|over/.test(type));
  const leaf = (/** @type {Element} */ element) => picksText && !element.childElementCount && element.textContent.trim() && element.textContent.length < 80
    && (!isGlobal || element.matches('[id], [class], li, td, th'));
  /** @type {Element[][]} */
  const [marked, plain, cells] = [[], [], []];
  const isNewCell = (/** @type {Element} */ element) => !isGlobal && isCell(element) && cells.length < MAX_DELEGATES
    && cells.filter(other => other.className === element.className).length < MAX_ALIKE_CELLS;
  for (const element of (isGlobal ? document.body : listening)?.querySelectorAll('*') ?? []) {
    if (marked.length === MAX_DELEGATES) break;
    const list = element.childElementCount < 4 && dataNames(element) ? marked : plain.length < MAX_DELEGATES && leaf(element) ? plain : isNewCell(element) ? cells : undefined;
    if (list && !UNREAD.has(element.localName) && !parentOf(element)?.closest(NATIVE_CONTROLS) && isShown(element)) list.push(element);
  }
  return [...marked, ...plain, ...cells].slice(0, MAX_DELEGATES);
}

/** @param {Element} element @returns {boolean} whether it is an empty box beside one of its kind, as a seat or a square of a board is */
function isCell(element) {
  const isAlike = (/** @type {Element | null} */ other) => other?.localName === element.localName && other.classList[0] === element.classList[0];
  return !element.hasChildNodes() && element.matches('div, span, li, td') && (isAlike(element.previousElementSibling) || isAlike(element.nextElementSibling));
}

/** @param {Element} element @returns {string} the data attributes by which a delegated handler may pick it */
function dataNames(element) {
  return element.getAttributeNames().filter(name => name.startsWith('data-') && !name.startsWith('data-v-')).join(' ');
}

/** @param {EventTarget[]} listening @returns {{delegates: Set<Element>, typesFor: (element: Element) => string[]}} */
function delegation(listening) {
  const types = new Map(listening.map(target => [target, handlersOn(target).map(({ type }) => type).filter(type => DELEGATED.test(type))]));
  const delegating = listening.filter(target => types.get(target)?.length && !(target instanceof Element && (!target.childElementCount || target.matches(NATIVE_CONTROLS))));
  const around = (/** @type {Element} */ element) => [...lineage(element).slice(1), element.getRootNode(), document, realm];
  return {
    delegates: new Set(delegating.slice(0, 20).flatMap(delegatesOf)),
    typesFor: element => (delegating.length ? [...new Set(around(element).flatMap(target => types.get(target) ?? []))] : []),
  };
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
  if (element.matches(PLAYERS)) return 'media';
  if (element instanceof HTMLInputElement) return element.readOnly ? '' : element.type;
  if (element instanceof HTMLTextAreaElement) return element.readOnly ? '' : 'textarea';
  return element.localName === 'select' ? 'select' : /** @type {HTMLElement} */ (element).isContentEditable ? 'textarea' : '';
}

/** What filled the window before anything was operated: an app's shell or a backdrop. @type {Element[] | undefined} */
let firstLayers;

/** @returns {Element | undefined} a layer that has come to lie over the whole page, which no scrolling gets past */
export function overlay() {
  const layers = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).filter(element => {
    const { width, height } = element.getBoundingClientRect();
    return width >= innerWidth - 20 && height >= innerHeight - 20 && getComputedStyle(element).position === 'fixed';
  });
  firstLayers ??= layers;
  return document.querySelector('dialog:modal') ?? layers.find(layer => !firstLayers?.includes(layer));
}

/** @returns {object[]} the controls that can be reached now, the page itself first */
export function discover() {
  const page = document.documentElement;
  if (!page) return [];
  const globals = [realm, document, page, document.body].filter(Boolean);
  const listening = targetsWithHandlers(), hovered = hoverStyled();
  const native = new Set(queryAll(`${NATIVE_CONTROLS}, ${WIDGET_ROLES}`)), hand = new Set(pointed());
  const { delegates, typesFor } = delegation(listening), ranges = new Map(), containers = new Map(), covering = overlay();
  const own = /** @type {Element[]} */ (listening.filter(target => target instanceof Element && !globals.includes(target)));
  const candidates = [], focused = focusedElement();
  let links = 0;
  discovered.clear();
  for (const element of new Set([page, ...own, ...native, ...queryAll(PLAYERS), ...hand, ...queryAll('[draggable=true]'), ...hovered, ...delegates, ...queryAll('[tabindex="0"]')])) {
    if (candidates.length === MAX_CANDIDATES) break;
    if (element === document.body || isInDevTools(element) || !isShown(element) || element.matches(':disabled')) continue;
    // Links to other pages are only ever declined, and must leave room for the rest.
    if (element.matches('a[href]:not([href^="#"], [href^="javascript:"])') && !handlersOn(element).length && ++links > MAX_LINKS) continue;
    const route = element === page ? { moves: [], reachable: true } : routeTo(element, ranges);
    const point = route.moves.length ? undefined : pointOn(element);
    if (!route.reachable || (!route.moves.length && !point && element !== page)) continue;
    if (covering && route.moves.some(([box]) => box === window) && !lineage(element).includes(covering)) continue;
    discovered.set(idOf(element), element);
    const handlers = noveltyByType(element === page ? globals : [element]), clickable = native.has(element) || hand.has(element);
    const focusLook = /** @type {HTMLElement} */ (element).tabIndex >= 0 ? lookOf(element, 'focus') : '';
    const minds = focusLook !== '' || Object.keys(handlers).some(type => /^(key|focus|blur)/.test(type));
    candidates.push({
      id: idOf(element), label: element === page ? 'page' : labelOf(element), isPage: element === page, name: element === page ? '' : nameOf(element),
      shape: `${element.localName} ${attribute(element, 'class')} ${attribute(element, 'type')} ${dataNames(element)} ${attribute(element, 'data-action')}`,
      handlers, clickable, focused: element === focused, holdsControls: !clickable && element !== page && Boolean(element.querySelector(NATIVE_CONTROLS)),
      delegated: clickable || delegates.has(element) ? typesFor(element) : [],
      hoverStyled: hovered.has(element), focusLook, focusable: minds && Boolean(focusableIn(element)),
      draggable: attribute(element, 'draggable') === 'true', input: inputKind(element), field: inputKind(element) ? describeField(element) : {},
      pressLook: clickable || hovered.has(element) ? lookOf(element, 'active') : '', facts: factsOf(point?.hit ?? element, containers),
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
