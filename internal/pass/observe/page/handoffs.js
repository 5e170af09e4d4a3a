// The calls in which an element was handed to some code. A library moves it later, from a loop that has no frame of the page's own.
import { apply, hook, isInHook, now, quietly, realMicrotask, realm } from './lent.js';
import { isLooping, runningCause, withScheduler } from './causes.js';
import { callStack } from './stacks.js';

/** @typedef {import('./stacks.js').Call} Call */
/** @typedef {{at: number, looks: number, stacks: Map<string, Call[]>}} Handoffs */

const MAX_HANDOFFS = 16, MAX_LOOKS_AT_ONCE = 12;
const MAX_COMPONENTS = 12, MAX_COMPONENT_LENGTH = 1 << 15;
const { toString: sourceOf } = Function.prototype;

/** @type {WeakMap<Element, Handoffs>} */
const handoffs = new WeakMap();
/** Set while the driver reads the page, which asks about every element. It holds the callback that was running then. @type {{stack?: Call[]} | undefined} */
let driverAt;

/** @param {unknown} element */
export function noteHandoff(element) {
  if (!(element instanceof Element) || (driverAt && driverAt.stack === runningCause().stack)) return;
  /** @type {Handoffs} */
  const known = handoffs.get(element) ?? { at: 0, looks: 0, stacks: new Map() };
  handoffs.set(element, known);
  known.looks = known.at === now() ? known.looks + 1 : 1;
  known.at = now();
  if (known.looks > MAX_LOOKS_AT_ONCE) return;
  const calls = callStack();
  if (!calls.length) {
    driverAt = { stack: runningCause().stack };
    return realMicrotask(() => void (driverAt = undefined));
  }
  const stack = withScheduler(calls), key = stack.map(call => `${call.line}:${call.column}`).join();
  if (!known.stacks.delete(key) && known.stacks.size === MAX_HANDOFFS) known.stacks.delete([...known.stacks.keys()][0]);
  known.stacks.set(key, stack);
}

/** @param {Element} element @returns {[string, Call[]][]} the stacks by a key of their own, newest first */
export function handoffsOf(element) {
  return [...handoffs.get(element)?.stacks ?? []].reverse();
}

/**
 * A hook or a property of a React component sets motion off with no call on any stack.
 * @param {Element} element @returns {string[]} the code of the components that rendered it, innermost first
 */
export function componentsOf(element) {
  const components = [], key = Object.keys(element).find(name => name.startsWith('__reactFiber$'));
  for (let fiber = key && /** @type {any} */ (element)[key]; fiber && components.length < MAX_COMPONENTS; fiber = fiber.return) {
    const component = [fiber.type, fiber.type?.render].find(type => typeof type === 'function');
    if (component) components.push(apply(sourceOf, component, []).slice(0, MAX_COMPONENT_LENGTH));
  }
  return components;
}

/** @param {any} owner @param {string} name @param {(args: any[], result: any) => unknown} elementIn */
function watchHandoffs(owner, name, elementIn) {
  hook(owner, name, (original, self, args) => {
    const result = apply(original, self, args), element = elementIn(args, result);
    if (!isInHook() && element instanceof Element) quietly(() => noteHandoff(element));
    return result;
  });
}

export function installHandoffs() {
  watchHandoffs(realm, 'getComputedStyle', ([element]) => element);
  for (const name of ['createElement', 'createElementNS']) watchHandoffs(Document.prototype, name, (_args, element) => element);
  // A library that does not touch the element at once still asks whether it knows it.
  for (const name of ['get', 'has']) watchHandoffs(WeakMap.prototype, name, ([key]) => (isLooping() ? undefined : key));
}
