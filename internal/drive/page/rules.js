// The selectors of the page's style rules, read without disturbing its sheets.
import { apply, getOwnPropertyDescriptor, realm } from './base.js';

// The hooked getter takes the driver's own sheet out for a moment, which has every style worked out again twice.
const realAdopted = realm.Document && getOwnPropertyDescriptor(Document.prototype, 'adoptedStyleSheets')?.get;

/** @param {Document | ShadowRoot} root @returns {CSSStyleSheet[]} */
export const adoptedSheets = root => (root === document ? apply(realAdopted, root, []) : root.adoptedStyleSheets);

/** @param {Document | ShadowRoot} root @returns {CSSStyleSheet[]} */
export const sheetsOf = root => [...root.styleSheets, ...adoptedSheets(root)];

/**
 * @param {RegExp} pattern the selectors that are of interest
 * @param {(selector: string) => string} subject makes of each the selector to look for, or ''
 * @returns {(root: Document | ShadowRoot) => string[]} what gives those of a root's sheets, each of which it reads once
 */
export function selectorFinder(pattern, subject) {
  /** @type {WeakMap<CSSStyleSheet, {rules: number, first: CSSRule, selectors: string[]}>} */
  const known = new WeakMap();
  /** @param {CSSRuleList} rules @param {string} outer @returns {string[]} */
  const inRules = (rules, outer) => [...rules].flatMap((/** @type {any} */ rule) => {
    /** @type {string | undefined} */
    const own = outer ? rule.selectorText?.replaceAll('&', `:is(${outer})`) : rule.selectorText;
    const found = own && pattern.test(own) ? own.split(/,(?![^(]*\))/).filter(part => pattern.test(part)).map(subject) : [];
    return found.concat(rule.styleSheet ? inSheet(rule.styleSheet) : rule.cssRules?.length ? inRules(rule.cssRules, own ?? outer) : []);
  });
  /** @param {CSSStyleSheet} sheet @returns {string[]} */
  function inSheet(sheet) {
    try {
      const { cssRules } = sheet, before = known.get(sheet);
      if (before?.rules === cssRules.length && before.first === cssRules[0]) return before.selectors;
      const selectors = [...new Set(inRules(cssRules, ''))].filter(selector => selector && CSS.supports(`selector(${selector})`));
      known.set(sheet, { rules: cssRules.length, first: cssRules[0], selectors });
      return selectors;
    } catch {
      return []; // Another origin's rules cannot be read.
    }
  }
  return root => sheetsOf(root).flatMap(inSheet);
}
