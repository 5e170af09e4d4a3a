// Matchers for what varies between runs.
import { expect } from 'vitest';
import { findText, squash } from './page.js';

export const uuid = expect.stringMatching(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/);
export const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/);
export const jwt = expect.stringMatching(/^eyJ[\w-]+\.[\w-]+\.[\w-]+$/);

/**
 * @typedef {object} Listing
 * @property {string} tag marks the test's own items
 * @property {unknown[]} [ids] marks them too
 * @property {unknown[]} [own] all of the test's own items, in order
 * @property {unknown[]} [includes] items that are always there, in order
 * @property {object} [every] members that each item has
 * @property {number} [length]
 */

/**
 * @param {any} items
 * @param {Listing} listing
 * @param {(a: unknown, b: unknown) => boolean} equals
 * @returns {string | undefined} what is wrong
 */
function faultOf(items, { tag, ids = [], own, includes = [], every, length }, equals) {
  if (!Array.isArray(items)) return 'it is not an array';
  if (length !== undefined && items.length !== length) return `it has ${items.length} items, not ${length}`;
  if (every && !items.every((item) => equals(item, expect.objectContaining(every)))) return 'an item does not fit the filter';
  const isOwn = (item) =>
    JSON.stringify(item).toLowerCase().includes(tag) || ['id', '_id', 'ID', 'uuid'].some((key) => item?.[key] !== undefined && ids.includes(item[key]));
  if (own && !equals(items.filter(isOwn), own)) return `the test's own items in it are ${JSON.stringify(items.filter(isOwn))}`;
  let from = 0;
  for (const wanted of includes) {
    from = items.findIndex((item, index) => index >= from && equals(item, wanted)) + 1;
    if (from === 0) return `it lacks ${JSON.stringify(wanted)}, or has it out of order`;
  }
  return undefined;
}

/** @param {unknown} token @returns {number} the minutes for which a JWT is valid, or NaN */
function minutesOf(token) {
  try {
    const { exp, iat = Date.now() / 1000 } = JSON.parse(Buffer.from(String(token).split('.')[1], 'base64url').toString());
    return Math.round((exp - iat) / 60);
  } catch {
    return NaN;
  }
}

expect.extend({
  jwtValidFor: (token, { minutes }) => ({ pass: minutesOf(token) === minutes, message: () => `the token is valid for ${minutesOf(token)} minutes` }),
  listing(items, listing) {
    const fault = faultOf(items, listing, (a, b) => this.equals(a, b, [], true));
    return { pass: !fault, message: () => `the list is wrong: ${fault}` };
  },
  present: (value) => ({ pass: value !== undefined, message: () => 'expected any value' }),
  toShow({ pieces }, texts, { inAnyOrder = false, andNothingElse = false } = {}) {
    const fail = (fault) => ({ pass: false, message: () => `${fault}. It shows: ${pieces.join(' | ').slice(0, 2000)}` });
    let from = 0;
    for (const text of texts) {
      if (text instanceof RegExp) {
        if (!text.test(squash(pieces.join('')))) return fail(`the page has no text like ${text}`);
        continue;
      }
      from = findText(pieces, text, inAnyOrder ? 0 : from);
      if (from < 0) return fail(`the page lacks "${text}", or has it out of order`);
    }
    if (andNothingElse && squash(pieces.join('')) !== squash(texts.join(''))) return fail('the page has more text than the original');
    return { pass: true, message: () => 'the page shows these texts' };
  },
});

/**
 * Matches an array that other tests' data is in too.
 * @param {Listing} wanted
 */
export const listing = (wanted) => /** @type {any} */ (expect).listing(wanted);

/**
 * Matches a JWT whose `exp` is so long after it was made.
 * @param {{minutes: number}} lifetime
 */
export const jwtValidFor = (lifetime) => /** @type {any} */ (expect).jwtValidFor(lifetime);

/** Matches every JSON value, null included. */
export const present = /** @type {any} */ (expect).present();
