// The page's event handlers: where they are, and which of them have run.
import { apply, defineProperty, hashText, hook, hookProperty, listen, realStringify, realm, tellDriver } from './base.js';
import { labelOf } from './tree.js';

/**
 * One function listening for one type of event, on any number of targets.
 * @typedef {{key: string, type: string, code: {ran: boolean}, ranIn: Set<number>, target: EventTarget}} Handler
 * @typedef {{handler: Handler, listener: unknown, slot: string, wrapper?: Function}} Registration
 */
/** @type {WeakMap<EventTarget, Registration[]>} */
const registrations = new WeakMap();
/** @type {Set<EventTarget>} */
const listeningTargets = new Set();
/** @type {WeakMap<object, Map<string, Handler>>} */
const handlersByFunction = new WeakMap();
/** @type {Map<string, {ran: boolean, handlers: Handler[]}>} */
const handlersByCode = new Map();
/** @type {WeakMap<Function, Function>} */
const unwrapped = new WeakMap();
/** @type {Set<string>} */
export const listenedTypes = new Set();
/** The number of the action in progress. */
export const progress = { step: 0 };
const realToString = Function.prototype.toString;

/**
 * @param {EventTarget} target @param {string} type @param {any} listener
 * @param {boolean} [byCode] whether closures of the same code are one handler, as React makes new ones on each render
 * @returns {Handler}
 */
function handlerFor(target, type, listener, byCode = false) {
  const byType = handlersByFunction.get(listener) ?? new Map();
  handlersByFunction.set(listener, byType);
  if (!byType.has(type)) {
    const codeKey = `${type} ${hashText(typeof listener === 'function' ? apply(realToString, listener, []) : '')}`;
    const code = handlersByCode.get(codeKey) ?? { ran: false, handlers: [] };
    handlersByCode.set(codeKey, code);
    if (!byCode || !code.handlers.length) code.handlers.push({ key: `${codeKey} ${code.handlers.length}`, type, code, ranIn: new Set(), target });
    byType.set(type, code.handlers.at(-1));
  }
  return byType.get(type);
}

/** @param {Handler} handler @param {any} listener @param {() => void} [before] @returns {Function} */
function counting(handler, listener, before) {
  /** @this {unknown} @param {unknown[]} args */
  function wrapper(...args) {
    handler.ranIn.add(progress.step);
    handler.code.ran = true;
    before?.();
    return typeof listener === 'function' ? apply(listener, this, args) : listener.handleEvent(...args);
  }
  unwrapped.set(wrapper, listener);
  return wrapper;
}

/** @param {EventTarget} target @param {Registration} registration */
function register(target, registration) {
  listeningTargets.add(target);
  listenedTypes.add(registration.handler.type);
  registrations.set(target, [...registrations.get(target) ?? [], registration]);
}

/** @param {EventTarget} target @param {(registration: Registration) => boolean} goes */
function unregister(target, goes) {
  const all = registrations.get(target);
  if (!all) return;
  // One that has run still counts once it is gone.
  if (all.some(({ handler }) => handler.ranIn.size && !pageHandlers.has(handler))) handlersOn(target).forEach(handler => pageHandlers.add(handler));
  registrations.set(target, all.filter(registration => !goes(registration)));
}

/** @param {unknown} target @returns {boolean} */
const isInPage = target => target === realm || target instanceof Node;
/** @param {any} type @param {any} options @returns {string} */
const slotOf = (type, options) => `${type} ${Boolean(typeof options === 'object' && options ? options.capture : options)}`;
/** @param {EventTarget} target @param {string} slot @param {unknown} listener */
const registered = (target, slot, listener) => registrations.get(target)?.find(r => r.slot === slot && r.listener === listener);

/** @param {EventTarget} target @param {string} type @returns {unknown[]} the page's own functions */
export const listenersFor = (target, type) => (registrations.get(target) ?? []).filter(({ handler }) => handler.type === type).map(({ listener }) => listener);

export function installListeners() {
  const realAdd = EventTarget.prototype.addEventListener;
  // The driver asks only the last document of a journey.
  if (realm === realm.top) listen(realm, 'pagehide', () => tellDriver('handlers', realStringify({ ran: reportHandlers().filter(({ ranIn }) => ranIn.length) })));
  hook(EventTarget.prototype, 'addEventListener', (original, self, args) => {
    const target = self ?? realm, [type, listener, options] = args;
    if (!isInPage(target) || Object(listener) !== listener || options?.signal?.aborted) return apply(original, self, args);
    const slot = slotOf(type, options);
    if (registered(target, slot, listener)) return undefined;
    const handler = handlerFor(target, String(type), listener);
    const drop = () => unregister(target, other => other.wrapper === wrapper);
    const wrapper = counting(handler, listener, options?.once ? drop : undefined);
    apply(original, self, [type, wrapper, options]);
    if (options?.signal) apply(realAdd, options.signal, ['abort', drop]);
    return register(target, { handler, listener, slot, wrapper });
  });
  hook(EventTarget.prototype, 'removeEventListener', (original, self, args) => {
    const target = self ?? realm, found = registered(target, slotOf(args[0], args[2]), args[1]);
    if (found) unregister(target, other => other === found);
    return apply(original, self, found ? [args[0], found.wrapper, args[2]] : args);
  });
  const owners = [Element, HTMLElement, HTMLBodyElement, SVGElement, Document].map(kind => kind.prototype);
  for (const owner of [realm, ...owners]) {
    for (const name of Object.getOwnPropertyNames(owner)) if (name.startsWith('on')) hookHandlerProperty(owner, name);
  }
}

/** @param {object} owner @param {string} name */
function hookHandlerProperty(owner, name) {
  hookProperty(owner, name, {
    get(original, self) {
      const value = apply(original, self, []);
      return unwrapped.get(value) ?? value;
    },
    set(original, self, [listener]) {
      // The body's own handler properties, such as onresize, are the window's.
      const target = owner === HTMLBodyElement.prototype ? realm : self ?? realm;
      unregister(target, other => other.slot === name);
      if (typeof listener !== 'function') return apply(original, self, [listener]);
      const handler = handlerFor(target, name.slice(2), listener);
      register(target, { handler, listener, slot: name });
      return apply(original, self, [counting(handler, listener)]);
    },
  });
}

/** Brings a handler written as an attribute under watch, by assigning it again. @param {any} element @param {string} name */
export function adoptAttributeHandler(element, name) {
  const listener = element[name];
  if (typeof listener === 'function' && ![element, realm].some(target => registered(target, name, listener))) element[name] = listener;
}

/** @type {WeakSet<Element>} */
const reactElements = new WeakSet();
/** @type {string[]} */
const reactKeys = [];
/** @type {Record<string, string>} */
const REACT_TYPES = { doubleclick: 'dblclick' };

/** React keeps each element's handlers in its props, and calls them from listeners on its root. @param {any} element */
export function adoptReactHandlers(element) {
  if (reactElements.has(element) || !listenedTypes.has('selectionchange') && !listenedTypes.has('click')) return;
  reactElements.add(element);
  const key = reactKeys.find(known => known in element) ?? Object.keys(element).find(own => /^__react(Props|EventHandlers)\$/.test(own));
  if (!key) return;
  if (!reactKeys.includes(key)) reactKeys.push(key);
  /** @type {any} */
  let current;
  const set = (/** @type {any} */ props) => {
    unregister(element, other => other.slot === 'react');
    current = props;
    for (const name in props) {
      if (!/^on[A-Z]/.test(name) || typeof props[name] !== 'function') continue;
      const type = name.slice(2).replace(/(?<!Pointer)Capture$/, '').toLowerCase();
      const handler = handlerFor(element, REACT_TYPES[type] ?? type, props[name], true);
      register(element, { handler, listener: props[name], slot: 'react' });
      current = { ...current, [name]: counting(handler, props[name]) };
    }
  };
  set(element[key]);
  defineProperty(element, key, { get: () => current, set, configurable: true, enumerable: true });
}

/** @param {any} target @returns {Handler[]} the page's own handlers there, without React's plumbing */
export function handlersOn(target) {
  const all = registrations.get(target);
  if (!all?.length) return [];
  const plumbing = (/** @type {any} */ { listener }) => /^bound /.test(listener.name) && !/^bound (on|handle)/.test(listener.name);
  const isReactRoot = target !== realm && Object.keys(target).some(key => key.startsWith('_reactListening'));
  // React also gives each clickable element an empty onclick, and listens on some for events that do not bubble.
  const isReactOwned = isReactRoot || all.some(({ slot }) => slot === 'react') || reactKeys.some(key => key in target);
  return all.filter(r => r.slot === 'react' || !(isReactOwned && (plumbing(r) || isEmpty(r.listener))))
    .map(({ handler }) => handler);
}

/** @param {unknown} listener @returns {boolean} */
function isEmpty(listener) {
  return typeof listener === 'function' && /^function[\s\w$]*\(\)\s*\{\s*\}$/.test(apply(realToString, listener, []));
}

/** @returns {EventTarget[]} the window, the document and the elements in it that have handlers */
export function targetsWithHandlers() {
  return [...listeningTargets].filter(target => (target === realm || /** @type {Node} */ (target).isConnected) && handlersOn(target).length);
}

/** @type {Set<Handler>} */
const pageHandlers = new Set();

/** @returns {{key: string, type: string, target: string, ranIn: number[]}[]} the handlers that are attached now, or have run */
export function reportHandlers() {
  const attached = new Set(targetsWithHandlers().flatMap(handlersOn));
  for (const target of listeningTargets) handlersOn(target).forEach(handler => pageHandlers.add(handler));
  return [...pageHandlers].filter(handler => attached.has(handler) || handler.ranIn.size)
    .map(({ key, type, target, ranIn }) => ({ key, type, target: labelOf(target), ranIn: [...ranIn] }));
}

/** @returns {boolean} whether a handler could hear a picture arrive. On the window, only one that captures does. */
export function hearsLoads() {
  return [...listeningTargets].some(target => !(target instanceof HTMLScriptElement || target instanceof HTMLLinkElement)
    && registrations.get(target)?.some(({ handler, slot }) => /^(load|error)$/.test(handler.type) && (target !== realm || slot.endsWith('true'))));
}
