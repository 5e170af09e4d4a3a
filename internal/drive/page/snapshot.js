// The snapshot: every element, with its attributes, text, style, box, motion, canvas and listeners. It serves every way to compare.
import { collapse, inWindow, realStringify, realm, shorten } from './base.js';
import { readCanvas } from './canvas.js';
import { isWatching, mutations, watchHidden } from './changes.js';
import { readFlow } from './flow.js';
import { adoptAttributeHandler, adoptReactHandlers, handlersOn } from './listeners.js';
import { bag, boxOf, documentAddress, documentLayout, inView, offerRow, stateOf, view } from './reading.js';
import { nameOf, roleOf } from './roles.js';
import { ownMotionOf, picturesInStyle } from './selfmoving.js';
import { forgetStyles, matchRelations, readStyle } from './style.js';
import { UNREAD, attribute, focusedElement, idOf, shadowOf, withoutOrigin } from './tree.js';

/** Whether these were heard depends on where a script stands, which a refactor may change. */
const LOAD_EVENTS = /^(DOMContentLoaded|load|readystatechange)$/;

/** What is remembered of a node between snapshots. @typedef {{attributes: Record<string, string>, dom: string, kind: string, relations?: string, text: string, style?: import('./style.js').Style, pseudo: Record<string, any>, detail?: string, flow?: string, flowKey?: string,
 *   pictures?: Record<string, import('./selfmoving.js').Pictures | undefined>}} Memo */
/** @type {WeakMap<Node, Memo>} */
const memos = new WeakMap();
/** @typedef {{histories: import('./changes.js').Histories, whole: boolean, unchanged: boolean, focused: Element | null, relations: Map<Element, string>}} Walk */

/** @param {Node} node @returns {string} the text directly in it. Split text nodes read as one. */
function ownText(node) {
  let text = '';
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === 3) text += /** @type {Text} */ (child).data;
    else if (child.nodeType === 1 && !UNREAD.has(/** @type {Element} */ (child).localName)) text += ' ';
  }
  return shorten(collapse(text), 2000);
}

/** @param {Element} element @returns {Memo} */
function memoOf(element) {
  const known = memos.get(element);
  if (known && isWatching() && !mutations.dirty.has(element)) return known;
  /** @type {Record<string, string>} */
  const attributes = Object.create(null);
  let kind = element.localName;
  for (const name of element.getAttributeNames()) {
    const value = attribute(element, name);
    if (name.startsWith('on') && name in element) adoptAttributeHandler(element, name);
    else if (name === 'class') attributes.class = [...element.classList].sort().join(' ');
    else if (name === 'value' && attribute(element, 'type') === 'password') attributes.value = '•'.repeat(value.length);
    else if (name !== 'style' && name !== 'nonce' && name !== 'srcdoc') attributes[name] = shorten(withoutOrigin(value), 300) || '""';
    if (!/^(href|src|srcset|alt|title|d|points)$/.test(name)) kind += ` ${name}=${value}`;
  }
  const memo = { attributes, dom: bag(attributes), kind, relations: known?.relations, text: ownText(element), style: known?.style, pseudo: known?.pseudo ?? {}, pictures: known?.pictures };
  memos.set(element, memo);
  return memo;
}

/** @param {EventTarget} target @returns {string} */
function listenerTypes(target) {
  const handlers = handlersOn(target);
  return handlers.length ? [...new Set(handlers.map(({ type }) => type))].filter(type => !LOAD_EVENTS.test(type)).sort().join(', ') : '';
}

/** @param {Element} element @returns {string} its role and name, its place in the tab order, and where its addresses lead */
function detailOf(element) {
  const role = roleOf(element), { tabIndex } = /** @type {HTMLElement} */ (element);
  const isNamed = role && !/^(table|navigation|dialog|list|group|grid|row|menu|listbox|tablist|region|main)$/.test(role) || element.matches('[aria-label], [aria-labelledby], iframe');
  const leadsTo = attribute(element, 'href') || attribute(element, 'action') || attribute(element, 'formaction');
  const address = (/** @type {string | undefined} */ url) => url && shorten(withoutOrigin(url), 300);
  return bag({
    role, name: isNamed ? nameOf(element) : '', tab: tabIndex >= 0 && (role || element.localName !== 'a' || element.hasAttribute('tabindex')) ? String(tabIndex) : '',
    address: leadsTo && address(URL.parse(leadsTo, document.baseURI)?.href ?? leadsTo), source: address(/** @type {HTMLImageElement} */ (element).currentSrc),
  });
}

/**
 * Text is measured from its element's corner, so it is measured again only if it can have moved within the element.
 * @param {Element} element @param {Memo} memo @param {DOMRect | undefined} rect @param {Walk} walk @returns {string}
 */
function flowOf(element, memo, rect, walk) {
  const boxless = rect && !rect.width && !rect.height && !rect.x && !rect.y;
  const key = rect ? `${rect.width} ${rect.height} ${memo.style?.common} ${memo.style?.rest} ${element.scrollTop} ${element.scrollLeft}` : '';
  const isMixed = Boolean(element.firstElementChild || memo.pseudo['::before']) && memo.text !== '';
  let timed = false;
  for (let child = walk.histories.size ? element.firstChild : null; child && !timed; child = child.nextSibling) timed = child.nodeType === 3 && walk.histories.has(child);
  if (key !== memo.flowKey || timed || memo.text && (walk.whole || boxless || isMixed)) {
    memo.flow = readFlow(element, boxless ? { x: -view.x, y: -view.y } : rect, walk.histories);
    // The time of a change belongs to this snapshot alone.
    memo.flowKey = timed ? undefined : key;
  }
  return memo.flow ?? '';
}

/** @param {Element} element @returns {string} what selectors such as `:last-child` and `p + p` go by */
function placeOf(element) {
  const before = element.previousElementSibling;
  return `${before ? before.localName === element.localName : 'first'} ${!element.nextElementSibling}`;
}

/** @param {Memo} memo @param {string} which a pseudo-element, or '' @param {CSSStyleDeclaration | false} computed false if it embeds no picture */
function rememberPictures(memo, which, computed) {
  if (computed || memo.pictures) memo.pictures = { ...memo.pictures, [which]: computed ? picturesInStyle(computed) : undefined };
}

const NOTHING = { dom: '', text: '', style: [], layout: '', motion: '', canvas: '', listener: '', detail: '', flow: '', children: [] };

/** @param {Element} element @param {Memo} memo @param {string} which @param {boolean} reread @returns {number[]} the pseudo-element's id, if it exists */
function walkPseudo(element, memo, which, reread) {
  if (reread) {
    const computed = getComputedStyle(element, which), { content } = computed;
    if (content === 'none' || content === 'normal' || !content) {
      memo.pseudo[which] = undefined;
      rememberPictures(memo, which, false);
    } else {
      const { common, rest, embeds } = readStyle(computed, `${memo.kind} ${memo.relations}${which}`, memo.style);
      rememberPictures(memo, which, (embeds || content.includes('url(')) && computed);
      const layout = bag({ 'size and offsets': ['width', 'height', 'top', 'left', 'margin'].map(name => computed.getPropertyValue(name)).join(' ') });
      const id = memo.pseudo[which]?.id ?? idOf({});
      memo.pseudo[which] = { ...NOTHING, id, tag: which, text: bag({ content: shorten(withoutOrigin(content), 300) }), style: [common, rest], layout };
    }
  }
  const row = memo.pseudo[which];
  if (row) offerRow(row, realStringify);
  return row ? [row.id] : [];
}

/** @param {ParentNode} parent @param {Walk} walk @param {import('./style.js').Style | undefined} style @param {boolean} drawn @param {boolean} changedSinceRead @returns {number[]} */
function walkChildren(parent, walk, style, drawn, changedSinceRead) {
  const ids = [];
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    if (!UNREAD.has(child.localName)) ids.push(walkElement(child, walk, style, drawn, changedSinceRead));
  }
  return ids;
}

/**
 * Styles are read for what is in view or has changed, and for everything in a whole snapshot.
 * @param {Element} element @param {Walk} walk @param {import('./style.js').Style | undefined} parentStyle
 * @param {boolean} parentDrawn @param {boolean} parentChanged @returns {number}
 */
function walkElement(element, walk, parentStyle, parentDrawn, parentChanged) {
  const before = memos.get(element), memo = memoOf(element), relations = walk.relations.get(element), history = walk.histories.get(element);
  const changedSinceRead = parentChanged || mutations.dirty.has(element) && before?.kind !== memo.kind || relations !== memo.relations;
  memo.relations = relations;
  adoptReactHandlers(element);
  const rect = parentDrawn ? element.getBoundingClientRect() : undefined;
  let layout = '', drawn = parentDrawn, reread = false;
  if (rect) {
    const boxless = !rect.width && !rect.height && !rect.x && !rect.y;
    drawn = !boxless || getComputedStyle(element).display !== 'none';
    reread = drawn && (walk.whole || changedSinceRead || !memo.style || inView(rect));
    if (reread) {
      const computed = getComputedStyle(element);
      memo.style = readStyle(computed, `${memo.kind} ${placeOf(element)} ${relations}`, parentStyle);
      rememberPictures(memo, '', memo.style.embeds && computed);
    }
    const scrolled = element !== document.scrollingElement && (element.scrollTop || element.scrollLeft);
    layout = `box\x01${!drawn ? 'not displayed' : boxless ? 'none' : boxOf(rect)}\x02${scrolled ? `scroll\x01${element.scrollLeft} ${element.scrollTop}\x02` : ''}`;
  }
  if (!drawn) [memo.style, memo.pseudo] = [undefined, {}];
  if (parentDrawn && (!drawn || memo.style?.faded && !parentStyle?.faded)) watchHidden(element);
  // A name can come from anywhere in the document, and a picture's source can change without it.
  if (!drawn) memo.detail = undefined;
  else if (memo.detail === undefined || !walk.unchanged && memo.detail !== '' || element.localName === 'img') memo.detail = detailOf(element);

  const hasPseudo = reread && element instanceof HTMLElement;
  const root = shadowOf(element);
  if (root) {
    const children = walkChildren(root, walk, memo.style, drawn, changedSinceRead);
    const flow = readFlow(root, drawn ? { x: -view.x, y: -view.y } : undefined, walk.histories);
    offerRow({ ...NOTHING, id: idOf(root), tag: '#shadow-root', text: bag({ '': ownText(root) }), listener: bag({ '': listenerTypes(root) }), flow, children }, realStringify);
  }
  const children = walkPseudo(element, memo, '::before', hasPseudo).concat(
    root ? [idOf(root)] : [], walkChildren(element, walk, memo.style, drawn, changedSinceRead), walkPseudo(element, memo, '::after', hasPseudo));
  const state = stateOf(element);
  if (element === walk.focused) state[':focus'] = 'true';
  const id = idOf(element), types = listenerTypes(element), ownMotion = drawn ? ownMotionOf(element, memo.pictures) : undefined;
  offerRow({
    id, tag: element.localName, children, layout, detail: memo.detail ?? '', flow: flowOf(element, memo, drawn ? rect : undefined, walk),
    dom: Object.keys(state).length ? bag({ ...memo.attributes, ...state }) : memo.dom,
    text: memo.text || history ? bag({ '': memo.text, 'between checkpoints': history?.passingText }) : '',
    style: memo.style ? [memo.style.common, memo.style.rest] : [],
    motion: history || ownMotion ? bag({ ...history?.motion, ...ownMotion }) : '',
    canvas: drawn && element instanceof HTMLCanvasElement ? bag({ '': readCanvas(element) }) : '',
    listener: types && bag({ '': types }),
  }, realStringify);
  return id;
}

/** @type {StyleSheet[]} */
let knownSheets = [];
let knownMedia = '';
const MEDIA = (inWindow ? ['print', '(prefers-color-scheme: dark)', '(prefers-reduced-motion)', '(prefers-contrast)', '(prefers-reduced-transparency)', '(forced-colors)', '(pointer: coarse)'] : [])
  .map(query => matchMedia(query));

/** @param {ReturnType<typeof import('./changes.js').takeHistories>} changes @param {boolean} whole @returns {number} the id of the document's row */
export function readDocument({ histories, glimpsed }, whole) {
  // New text in a style element makes a new sheet.
  const sheets = [...document.styleSheets];
  const media = `${innerWidth} ${innerHeight} ${devicePixelRatio} ${MEDIA.map(query => query.matches)}`;
  if (media !== knownMedia || sheets.length !== knownSheets.length || sheets.some((sheet, i) => sheet !== knownSheets[i])) forgetStyles();
  knownSheets = sheets;
  knownMedia = media;
  const walk = { histories, whole, unchanged: isWatching() && !mutations.dirty.size, focused: focusedElement(), relations: matchRelations() };
  const children = walkChildren(document, walk, undefined, true, false);
  offerRow({
    ...NOTHING, id: idOf(document), tag: '#document', children, layout: bag(documentLayout()), detail: bag(glimpsed),
    dom: bag({ address: documentAddress(), mode: document.compatMode }),
    text: bag({ title: document.title, 'between checkpoints': histories.get(document)?.passingText }),
    listener: bag({ 'on the document': listenerTypes(document), 'on the window': listenerTypes(realm) }),
  }, realStringify);
  return idOf(document);
}
