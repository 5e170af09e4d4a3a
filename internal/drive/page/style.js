// Computed styles, as numbers into a dictionary that is sent once.
import { apply, hashText, hook, hookProperty, shorten } from './base.js';
import { selectorFinder } from './rules.js';
import { allRoots, withoutOrigin } from './tree.js';

/** These are read for every element. The rest are read once for each combination of these, the element's kind and its parent's rest. */
const ALWAYS_READ = ('display position visibility opacity color background-color background-image background-position background-size '
  + 'font-family font-size font-weight font-style line-height text-align text-decoration-line border-top-color border-bottom-color '
  + 'border-top-width border-top-left-radius box-shadow outline-style transform translate rotate scale filter clip-path z-index cursor '
  + 'pointer-events overflow-y fill stroke stroke-dashoffset '
  // Neither layout nor pixels would show a stale value of these.
  + 'user-select touch-action overflow-x overscroll-behavior-y scroll-behavior scroll-snap-type scroll-snap-align').split(' ');
/** Layout reports these better, or they repeat another property, or they are names that a refactor may change. */
const NEVER_READ = new RegExp('^(--|(min-|max-)?(inline|block)-size$|(width|height|top|right|bottom|left|content|d|x|y|cx|cy|r|rx|ry)$|inset|margin|'
  + '(transform|perspective)-origin|grid-template-(columns|rows)|animation-(name|timeline)|(view-transition|container|anchor|(scroll|view)-timeline)-name|caret-|image-animation)'
  + '|-(block|inline)(-|$)|-(start|end)-(start|end)-');

/** @type {string[]} */
let restNames = [];
/** @type {Map<string, number>} */
const styleIds = new Map();
/** @type {Map<string, number>} */
const restByKey = new Map();
/** Whether a style hides what has it. @type {Map<number, boolean>} */
const fadedById = new Map();
/** The styles that have a picture at a data: or blob: address. @type {Set<number>} */
const embeddingIds = new Set();
/** @type {Record<number, string>} */
let unsentStyles = {};

/** @param {CSSStyleDeclaration} computed @param {string[]} names @returns {number} */
function readInto(computed, names) {
  let values = '';
  for (const name of names) values += `${computed.getPropertyValue(name)}\x02`;
  let id = styleIds.get(values);
  if (!id) {
    styleIds.set(values, id = styleIds.size + 1);
    if (/url\("(data|blob):/.test(values)) embeddingIds.add(id);
    unsentStyles[id] = values.split('\x02').map(value => shorten(withoutOrigin(value), 300)).join('\x02');
  }
  return id;
}

/** Finds the selectors that go by an element's siblings or by what another holds, without their pseudo-elements. */
const relationalSelectors = selectorFinder(/(?<!\\)(:has\(|:nth-|-of-type|[~+](?!=))/,
  part => part.replace(/(?<!\\)(::.*|:(before|after|first-line|first-letter))$/, '').replace(/(?<=[ >+~])$/, '*').trim());

/** @returns {Map<Element, string>} for each element, what stands for those of such selectors that it matches now */
export function matchRelations() {
  /** @type {Map<Element, string>} */
  const matched = new Map();
  for (const root of allRoots()) {
    relationalSelectors(root).forEach((selector, i) => {
      for (const element of root.querySelectorAll(selector)) matched.set(element, `${matched.get(element) ?? ''} ${i}`);
    });
  }
  return matched;
}

/** @typedef {{common: number, rest: number, faded: boolean, embeds: boolean}} Style */

/**
 * @param {CSSStyleDeclaration} computed
 * @param {string} kind the element's tag, attributes, place among its siblings and relations, which selectors go by
 * @param {Style | undefined} parent
 * @returns {Style}
 */
export function readStyle(computed, kind, parent) {
  if (!restNames.length) restNames = [...computed].filter(name => !NEVER_READ.test(name) && !ALWAYS_READ.includes(name));
  const common = readInto(computed, ALWAYS_READ);
  const key = `${common} ${parent?.rest} ${kind.length > 200 ? hashText(kind) : kind}`;
  let rest = restByKey.get(key);
  if (!rest) restByKey.set(key, rest = readInto(computed, restNames));
  if (!fadedById.has(common)) fadedById.set(common, computed.visibility !== 'visible' || computed.opacity === '0');
  return { common, rest, faded: Boolean(fadedById.get(common)), embeds: embeddingIds.has(common) || embeddingIds.has(rest) };
}

/** Has the rest read afresh, after a change to a style sheet or to what media queries answer. */
export function forgetStyles() {
  restByKey.clear();
}

/** A script can change a style sheet without changing the document. */
export function installSheetWatch() {
  /** @type {import('./base.js').Hook} */
  const touches = (original, self, args) => (forgetStyles(), apply(original, self, args));
  for (const name of ['insertRule', 'deleteRule', 'addRule', 'removeRule', 'replace', 'replaceSync']) hook(CSSStyleSheet.prototype, name, touches);
  for (const name of ['insertRule', 'deleteRule']) hook(CSSGroupingRule.prototype, name, touches);
  hookProperty(CSSStyleRule.prototype, 'style', { get: touches });
  hookProperty(StyleSheet.prototype, 'disabled', { set: touches });
  for (const kind of [Document, ShadowRoot]) hookProperty(kind.prototype, 'adoptedStyleSheets', { set: touches });
}

let namesSent = false;

/** @returns {{styleNames?: string[][], styles: Record<number, string>}} what the driver has not seen yet */
export function takeStyles() {
  const taken = { styleNames: namesSent || !restNames.length ? undefined : [ALWAYS_READ, restNames], styles: unsentStyles };
  namesSent = restNames.length > 0;
  unsentStyles = {};
  return taken;
}
