// SVG's own animation elements.
import { afterCall, allRoots, listen } from './lent.js';
import { mutationWatchers, triggerNow, withScheduler } from './causes.js';
import { log } from './records.js';
import { callStack } from './stacks.js';

const SMIL = 'animate, animateTransform, animateMotion, set';
/** @type {[RegExp, string][]} */
const BEGIN_EVENTS = [[/click|mouse(down|up)/, 'click'], [/mouse|pointer/, 'hover'], [/focus/, 'focus'], [/key/i, 'key']];
/** @type {Record<string, number>} */
const UNIT_MS = { h: 3600000, min: 60000, s: 1000, ms: 1, '': 1000 };

/** @type {WeakMap<Element, import('./stacks.js').Call[]>} */
const createdAt = new WeakMap();
/** The trigger of each element that has begun, or '' if its begin attribute says it. @type {WeakMap<Element, string>} */
const begun = new WeakMap();
/** @type {WeakSet<Element>} */
const loggedSmil = new WeakSet();

/** @param {string} text a clock value @returns {number} milliseconds, or NaN */
function clockValue(text) {
  const [, number, unit = ''] = /^\s*([+-]?[\d.:]+)(h|min|s|ms)?\s*$/.exec(text) ?? [];
  return number ? Math.round(number.split(':').reduce((sum, part) => sum * 60 + Number(part), 0) * UNIT_MS[unit] * 1000) / 1000 : NaN;
}

/** @param {Element} element @returns {string} */
function smilEasing(element) {
  const mode = element.localName === 'set' ? 'discrete' : element.getAttribute('calcMode') ?? (element.localName === 'animateMotion' ? 'paced' : 'linear');
  if (mode !== 'spline') return mode;
  const splines = (element.getAttribute('keySplines') ?? '').split(';').filter(spline => spline.trim());
  const curves = splines.map(spline => `cubic-bezier(${spline.trim().split(/[\s,]+/).map(Number).join(', ')})`);
  return new Set(curves).size === 1 ? curves[0] : curves.join(', ');
}

/** @param {Element} element @returns {Record<string, string>} */
const attributesOf = element => Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));

/** @param {SVGAnimationElement} element @param {string} insertedBy */
function logSmil(element, insertedBy) {
  const target = element.targetElement;
  if (!target || loggedSmil.has(element)) return;
  loggedSmil.add(element);
  listen(element, 'beginEvent', () => begun.has(element) || begun.set(element, ''));
  const attributes = attributesOf(element), { begin = '0s', dur = '', repeatCount = '1', repeatDur } = attributes;
  const offset = begin.split(';').map(clockValue).find(ms => !Number.isNaN(ms));
  const twins = [...document.getElementsByTagName(element.localName)].filter(other => other.isEqualNode(element));
  const name = attributes.attributeName ?? 'motion', durationMs = clockValue(dur) || 0;
  log('effect', target, `smil ${twins.indexOf(element)} ${element.outerHTML}`, () => ({
    mechanism: 'smil', name, properties: [name], durationMs, delayMs: offset ?? 0, easing: smilEasing(element),
    iterations: repeatCount === 'indefinite' || repeatDur === 'indefinite' ? -1 : repeatDur ? clockValue(repeatDur) / durationMs || 1 : Number(repeatCount) || 1,
    details: Object.fromEntries(Object.entries(attributes).filter(([key]) => /^(begin|type|values|from|to|by|path)$/.test(key)).map(([key, value]) => [key, value.slice(0, 300)])),
    element: { tag: element.localName, attributes, nth: Math.max(0, twins.indexOf(element)) }, stack: createdAt.get(element),
  }), record => {
    if (!begun.has(element) && hasInterval(element)) begun.set(element, '');
    record.unplayed = offset === undefined && !begun.has(element);
    record.trigger = offset !== undefined ? insertedBy : begun.get(element) || (BEGIN_EVENTS.find(([event]) => event.test(begin))?.[1] ?? 'timer');
  });
}

/** @param {SVGAnimationElement} element @returns {boolean} */
function hasInterval(element) {
  try {
    return element.getStartTime() <= element.getCurrentTime();
  } catch {
    return false;
  }
}

/** @param {ParentNode} root @param {string} insertedBy */
function findSmil(root, insertedBy) {
  for (const element of root.querySelectorAll(SMIL)) if (element instanceof SVGAnimationElement) logSmil(element, insertedBy);
}

export function surveySmil() {
  for (const root of allRoots()) findSmil(root, 'load');
}

export function installSmil() {
  afterCall(Document.prototype, 'createElementNS', (_document, _args, element) => {
    if (element instanceof SVGAnimationElement) createdAt.set(element, withScheduler(callStack()));
  });
  for (const name of ['beginElement', 'beginElementAt']) afterCall(SVGAnimationElement.prototype, name, element => begun.get(element) || begun.set(element, triggerNow()));
  mutationWatchers.push(({ addedNodes }) => {
    if (document.readyState === 'loading') return;
    for (const node of addedNodes) {
      if (node instanceof SVGAnimationElement) logSmil(node, triggerNow());
      else if (node instanceof Element && node.firstElementChild) findSmil(node, triggerNow());
    }
  });
}
