// A cheap look at the page, by which a planner tells what a step has done and what the page asks about.
import { apply, collapse, hashText, hook, realm } from './base.js';
import { readCanvas } from './canvas.js';
import { overlay } from './discovery.js';
import { stateOf } from './reading.js';
import { drawnChildren } from './roles.js';
import { sheetsOf } from './rules.js';
import { pendingTimers } from './time.js';
import { UNREAD, allRoots, attribute, isInDevTools, queryAll } from './tree.js';

/** How many levels below the body, or below an element with an id, still tell one part of a page from another. */
const PART_DEPTH = 4;
const MAX_WORDS = 60, MAX_SMALL_CANVAS = 1 << 20;
const STATES = ['aria-expanded', 'aria-selected', 'aria-pressed', 'aria-checked', 'aria-invalid', 'aria-current', 'data-state', 'data-theme', 'disabled', 'open'];

/** @type {Set<string>} */
const scriptedQueries = new Set();

export function installQueryWatch() {
  hook(realm, 'matchMedia', (original, self, args) => (scriptedQueries.add(String(args[0])), apply(original, self, args)));
}

/** @type {WeakMap<CSSStyleSheet, {rules: number, queries: string[]}>} */
const queriesBySheet = new WeakMap();

/** A transparent outline is there to be seen under forced colours, so it asks about them without a query. */
const BY_OUTLINE = 'forced-colors';

/** @param {any} rule @returns {string} */
const ownQuery = rule => rule.media?.mediaText ?? (/^(transparent|rgba\(0, 0, 0, 0\))$/.test(rule.styleMap?.get('outline-color')) ? BY_OUTLINE : '');

/** @param {any} rule @returns {string[]} */
const queriesInRule = rule => [ownQuery(rule), ...rule.styleSheet ? queriesIn(rule.styleSheet) : [...rule.cssRules ?? []].flatMap(queriesInRule)];

/** @param {CSSStyleSheet} sheet @returns {string[]} */
function queriesIn(sheet) {
  try {
    if (queriesBySheet.get(sheet)?.rules !== sheet.cssRules.length) {
      queriesBySheet.set(sheet, { rules: sheet.cssRules.length, queries: [...new Set([...sheet.cssRules].flatMap(queriesInRule))] });
    }
  } catch {
    // Another origin's rules cannot be read here. The driver reads their file.
  }
  return [sheet.media.mediaText, ...queriesBySheet.get(sheet)?.queries ?? []];
}

/** @returns {string[]} the media queries of the page's styles, scripts and pictures */
function mediaQueries() {
  const sheets = allRoots().filter(root => !isInDevTools(root)).flatMap(sheetsOf);
  return [...new Set([...sheets.flatMap(queriesIn), ...scriptedQueries, ...queryAll('source[media]').map(source => attribute(source, 'media'))])].filter(Boolean);
}

export function glance() {
  /** @type {Map<string, string>} */
  const parts = new Map();
  const looks = new Set(), words = new Set();
  const add = (/** @type {string} */ part, /** @type {string} */ text) => parts.set(part, `${parts.get(part) ?? ''}${text}\n`);
  /** @param {Element} element @param {string} part @param {number} depth */
  function visit(element, part, depth) {
    if (UNREAD.has(element.localName) || !element.checkVisibility() && getComputedStyle(element).display !== 'contents') return;
    const id = attribute(element, 'id');
    // An id with a number in it is probably an item's.
    if (id && !/\d/.test(id)) [part, depth] = [`#${id}`, 0];
    else if (depth < PART_DEPTH && element.localName !== 'li' && element.localName !== 'tr') [part, depth] = [`${part} ${element.localName}`, depth + 1];
    else depth = PART_DEPTH;
    const own = [element.localName, ...element.classList, ...STATES.filter(name => element.hasAttribute(name)).map(name => `${name}=${attribute(element, name)}`)];
    for (const look of own) looks.add(look);
    add(part, own.join(' ') + attribute(element, 'style') + attribute(element, 'src').slice(0, 200));
    const { ':value': value, ':checked': checked } = stateOf(element);
    if (value) add(`=${part}`, value);
    if (checked) add(part, checked);
    if (element instanceof HTMLCanvasElement && element.width * element.height <= MAX_SMALL_CANVAS) add(part, readCanvas(element));
    for (const child of drawnChildren(element)) {
      if (child instanceof Element) visit(child, part, depth);
      if (!(child instanceof Text) || !child.data.trim()) continue;
      add(part, child.data);
      const isContent = words.size < MAX_WORDS && !element.closest('h1, header, nav, footer, button, label, option');
      for (const word of isContent ? collapse(child.data).slice(0, 200).match(/(?<=\p{L} )\p{L}{3,}|^\p{L}{3,}$/gu) ?? [] : []) words.add(word);
    }
  }
  if (document.documentElement) visit(document.documentElement, '', -2);
  add('title', document.title);
  if (queryAll(':modal, :popover-open, [aria-modal=true]').some(layer => layer.checkVisibility()) || overlay()) looks.add(':modal');
  const queries = mediaQueries();
  return {
    url: location.href, parts: Object.fromEntries([...parts].map(([part, text]) => [part, hashText(text)])), looks: [...looks].sort(), words: [...words],
    queries, asked: [...scriptedQueries, ...queries.filter(query => query === BY_OUTLINE)], timers: pendingTimers(),
  };
}
