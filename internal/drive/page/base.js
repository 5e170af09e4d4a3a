// What every other page script needs: the settings, the untouched built-ins and a way to hook them.
// The driver joins these modules into one function, so top-level names are unique across them.

/**
 * @typedef {object} Config
 * @property {boolean} virtual whether time is the driver's
 * @property {boolean} plain whether to leave the page's listeners and canvases unhooked
 * @property {boolean} stepsFrames whether the browser draws only when asked
 * @property {boolean} realCrypto
 * @property {boolean} randomByCaller
 * @property {number} epoch
 * @property {number} seed
 * @property {number} ordinal which worker this is
 * @property {string} origin the top page's origin, which is left out of compared addresses
 */

/** @type {any} */
export const realm = globalThis;
/** @type {Config} */
export const config = realm.__clonegateConfig;
delete realm.__clonegateConfig;

export const inWindow = typeof document !== 'undefined';
export const { apply, construct, getOwnPropertyDescriptor, defineProperty } = Reflect;
export const RealPromise = Promise;
export const realSetTimeout = setTimeout.bind(realm);
export const realStringify = JSON.stringify;
const realAddListener = EventTarget.prototype.addEventListener;
const realPostTask = realm.scheduler.postTask.bind(realm.scheduler);
// No callback ever runs in a frame that is sandboxed without scripts.
export const scriptless = inWindow && matchMedia('(scripting: none)').matches;

/** Reaches the driver at once, even from a thread that then blocks. @param {string} what @param {string} url */
export function tellDriver(what, url) {
  realm.__clonegateTell?.(`${what} ${url}`);
}

/** Resolves once the page has no task of its own left to run. @returns {Promise<void>} */
export function idle() {
  return scriptless ? RealPromise.resolve() : realPostTask(() => {}, { priority: 'background' });
}

/**
 * Listens without counting as one of the page's listeners.
 * @param {EventTarget} target @param {string} type @param {(event: any) => void} listener @param {AddEventListenerOptions} [options]
 */
export function listen(target, type, listener, options) {
  apply(realAddListener, target, [type, listener, options]);
}

/** @typedef {(original: any, self: any, args: any[]) => any} Hook */

/**
 * Replaces a method, if it exists. A Proxy keeps its name, length and native appearance.
 * @param {any} owner @param {string} name @param {Hook} replacement
 */
export function hook(owner, name, replacement) {
  if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], { apply: replacement });
}

/** @param {any} owner @param {string} name @param {{get?: Hook, set?: Hook}} replacements */
export function hookProperty(owner, name, { get, set }) {
  const original = owner && getOwnPropertyDescriptor(owner, name);
  if (!original?.get) return;
  defineProperty(owner, name, {
    ...original,
    get: get ? new Proxy(original.get, { apply: get }) : original.get,
    set: set && original.set ? new Proxy(original.set, { apply: set }) : original.set,
  });
}

/** @param {string} name @param {(original: any, args: any[], newTarget: Function) => object} replacement */
export function hookConstructor(name, replacement) {
  const original = realm[name];
  if (!original) return;
  realm[name] = new Proxy(original, { construct: replacement });
  defineProperty(original.prototype, 'constructor', { value: realm[name] });
}

/** A 53-bit hash, short enough to stand for a long value. @param {string} text @returns {string} */
export function hashText(text) {
  let low = 0x811c9dc5, high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return ((high >>> 11) * 2 ** 32 + (low >>> 0)).toString(36);
}

/** The longest value that is sent whole because it may hold a token, which has to be replaced before anything is hashed. */
const MAX_WITH_TOKEN = 1 << 20;

/** Keeps a value comparable however long it is. @param {string} text @param {number} limit @returns {string} */
export function shorten(text, limit) {
  if (text.length <= limit || text.length <= MAX_WITH_TOKEN && !/^(url\(")?data:/.test(text) && /[A-Za-z\d]{12}/.test(text)) return text;
  return `${text.slice(0, limit)}… #${hashText(text)}`;
}

/** @param {string} text @returns {string} */
export function collapse(text) {
  return text.replace(/[ \t\n\r\f]+/g, ' ').trim();
}
