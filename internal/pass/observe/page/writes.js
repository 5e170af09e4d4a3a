// Styles and attributes that a script writes frame by frame.
import { afterCall, afterSet, apply, hook, hookProperty, now, quietly, realm } from './lent.js';
import { isLooping, runningCause, triggerNow, withScheduler } from './causes.js';
import { isGsapWriting } from './gsap.js';
import { noteHandoff } from './handoffs.js';
import { log } from './records.js';
import { callStack, stackKey } from './stacks.js';

/** @typedef {import('./stacks.js').Call} Call */
/**
 * Writes to one property that follow each other closely.
 * @typedef {object} Stretch
 * @property {[number, string][]} samples page times and values
 * @property {number} changes
 * @property {number} direct how many of the changes came straight from an input
 * @property {string} value
 * @property {number} last
 * @property {string} trigger
 * @property {Call[]} first the stack of the first write, which is often inside the page's call into a library
 * @property {Call[]} stack the stack of a later one, since the first may only set the scene
 * @property {boolean} logged
 */

/** Writes further apart than this are not one motion. A page that is slow to draw has a frame every 256 ms. */
export const MAX_GAP_MS = 260;
/** Fewer changes than this are a switch and not a motion. */
const MIN_CHANGES = 4, MIN_DIRECT_CHANGES = 3;
/** A write this soon after an input is that input's, even if it waited for a frame. */
const DIRECT_MS = 16;
const MAX_SAMPLES = 640;
const MOVING_ATTRIBUTES = /^(transform|d|points|viewBox|c?[xy][12]?|d[xy]|r[xy]?|width|height|offset|(fill-|stroke-|stop-)?opacity|fill|stroke(-.*)?|stop-color|\w+Transform|stdDeviation|baseFrequency|scale)$/;

/** @type {WeakMap<Element, Map<string, Stretch>>} */
const stretches = new WeakMap();
/** Where a script last set an element's own transition. @type {WeakMap<Element, Call[]>} */
export const inlineTransitions = new WeakMap();
/** When each element was last written to through a hook. @type {WeakMap<Node, number>} */
export const lastWrites = new WeakMap();

/** @param {Element} element @param {string} property @param {Stretch} stretch */
function logStretch(element, property, stretch) {
  stretch.logged = true;
  const name = property.startsWith('--') || MOVING_ATTRIBUTES.test(property) ? property : property.replace(/^webkit|[A-Z]/g, start => `-${start.toLowerCase()}`);
  log('effect', element, `write ${property} ${stackKey(stretch.stack)}`, () => ({
    mechanism: 'script-frame', name, properties: [name], trigger: stretch.trigger, at: stretch.samples[0][0], stack: stretch.stack, otherStack: stretch.first,
  }), record => {
    const follows = stretch.direct >= stretch.changes - 1;
    Object.assign(record, { samples: stretch.samples, follows, ongoing: !follows && now() - stretch.last <= MAX_GAP_MS, truncated: stretch.samples.length >= MAX_SAMPLES });
  });
}

/** @param {Element} element @param {string} property @param {unknown} written */
function noteWrite(element, property, written) {
  const time = now();
  lastWrites.set(element, time);
  if (/^(-?webkit-?)?transition/i.test(property)) return void inlineTransitions.set(element, withScheduler(callStack()));
  if ((typeof written !== 'string' && typeof written !== 'number') || isGsapWriting(element)) return;
  const value = String(written).slice(0, 200), all = stretches.get(element) ?? new Map();
  stretches.set(element, all);
  const cause = runningCause(), isDirect = /^(scroll|hover|drag)$/.test(cause.kind) && time - cause.at <= DIRECT_MS && /\d/.test(value);
  /** @type {Stretch | undefined} */
  let stretch = all.get(property);
  const goesOnFollowing = stretch && isDirect && stretch.direct >= stretch.changes - 1 && (cause.kind === 'scroll' || cause.kind === stretch.trigger);
  if (!stretch || (time - stretch.last > MAX_GAP_MS && !goesOnFollowing)) {
    const first = withScheduler(callStack());
    stretch = { samples: [[time, value]], changes: 1, direct: Number(isDirect), value, last: time, trigger: triggerNow(), first, stack: first, logged: false };
    return void all.set(property, stretch);
  }
  const { samples } = stretch, newest = samples[samples.length - 1];
  if (value === stretch.value) {
    // A loop that holds an element still has not set it off yet.
    if (stretch.changes === 1 && time > stretch.last) [newest[0], stretch.last] = [time, time];
    return;
  }
  if (time === stretch.last) {
    if (newest[0] === time) newest[1] = value;
  } else {
    if (samples.length < MAX_SAMPLES) samples.push([time, value]);
    if (++stretch.changes === 2) stretch.trigger = triggerNow();
    if (stretch.changes <= MIN_DIRECT_CHANGES) stretch.stack = withScheduler(callStack());
    stretch.direct += Number(isDirect && cause.at > stretch.last);
  }
  [stretch.value, stretch.last] = [value, time];
  const follows = stretch.direct >= stretch.changes - 1 && new Set(samples.slice(0, 20).map(sample => sample[1])).size >= MIN_DIRECT_CHANGES;
  if (!stretch.logged && (stretch.changes >= MIN_CHANGES || follows)) logStretch(element, property, stretch);
}

/** @param {Element} element @param {unknown} text */
function noteDeclarations(element, text) {
  lastWrites.set(element, now());
  if (typeof text !== 'string') return;
  for (const [, name, value] of text.matchAll(/([\w-]+)\s*:\s*((?:[^;("']|\([^)]*\)|"[^"]*"|'[^']*')*)/g)) noteWrite(element, name, value.trim());
}

/** The element of each inline style or style map. @type {WeakMap<object, Element>} */
const styleOwners = new WeakMap();
/** @type {WeakMap<object, object>} */
const standIns = new WeakMap();
/** @type {WeakMap<object, object>} */
const realStyles = new WeakMap();

/** A style's properties have no setters to hook, so the page is given a stand-in. @type {ProxyHandler<any>} */
const styleTraps = {
  get: (style, key) => style[key],
  set(style, key, value) {
    const done = Reflect.set(style, key, value), element = styleOwners.get(style);
    if (element && typeof key === 'string') quietly(() => (key === 'cssText' ? noteDeclarations(element, value) : noteWrite(element, key, value)));
    return done;
  },
};

/** Methods and accessors refuse a stand-in as their receiver. @param {any} prototype */
function acceptStandIns(prototype) {
  /** @type {import('../../../drive/page/base.js').Hook} */
  const onReal = (original, self, args) => apply(original, realStyles.get(self) ?? self, args);
  for (const name of ['getPropertyPriority', 'getPropertyValue', 'item', 'removeProperty', 'setProperty']) hook(prototype, name, onReal);
  for (const name of ['cssText', 'length', 'parentRule', 'cssFloat']) hookProperty(prototype, name, { get: onReal, set: onReal });
}

export function installWrites() {
  afterCall(CSSStyleDeclaration.prototype, 'setProperty', (style, [name, value]) => {
    const element = styleOwners.get(style);
    if (element && typeof name === 'string') noteWrite(element, name, value);
  });
  acceptStandIns(CSSStyleDeclaration.prototype);
  for (const { prototype } of [HTMLElement, SVGElement]) {
    hookProperty(prototype, 'style', {
      get(original, element) {
        const style = apply(original, element, []);
        if (!isLooping()) quietly(() => noteHandoff(element));
        if (!standIns.has(style)) {
          const standIn = new Proxy(style, styleTraps);
          standIns.set(style, standIn);
          realStyles.set(standIn, style);
          styleOwners.set(style, element);
        }
        return standIns.get(style);
      },
    });
    hookProperty(prototype, 'attributeStyleMap', {
      get(original, element) {
        const map = apply(original, element, []);
        styleOwners.set(map, element);
        return map;
      },
    });
  }
  afterCall(realm.StylePropertyMap?.prototype, 'set', (map, [name, value]) => {
    const element = styleOwners.get(map);
    if (element) noteWrite(element, name, value instanceof CSSStyleValue ? String(value) : value);
  });
  const noteAttribute = (/** @type {Element} */ element, /** @type {unknown} */ name, /** @type {unknown} */ value) => {
    if (name === 'style') noteDeclarations(element, value);
    else if (typeof name === 'string' && MOVING_ATTRIBUTES.test(name) && !(element instanceof HTMLCanvasElement)) noteWrite(element, name, value);
  };
  afterCall(Element.prototype, 'setAttribute', (element, [name, value]) => noteAttribute(element, name, value));
  afterCall(Element.prototype, 'setAttributeNS', (element, [, name, value]) => noteAttribute(element, name, value));
  for (const name of ['scrollLeft', 'scrollTop']) afterSet(Element.prototype, name, (element, value) => noteWrite(element, name, value));
}
