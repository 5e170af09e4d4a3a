// Counts messages between threads and ports. While more were sent than received, one is still on its way.
import { apply, construct, hook, hookConstructor, hookProperty, inWindow, listen, realm } from './base.js';
import { FRAME_MS, clock, nextMultiple, schedule } from './time.js';

// A worker's creation counts as a message to it.
export const messages = { sent: 0, received: inWindow || realm.registration ? 0 : 1 };

const CHAIN_LIMIT = 500;
let chainLength = 0, chainTime = 0, chainDeferred = 0;

/** @type {WeakSet<EventTarget>} */
const counted = new WeakSet();

/** @param {EventTarget} target */
function countArrivals(target) {
  if (counted.has(target)) return;
  counted.add(target);
  for (const type of ['message', 'messageerror']) listen(target, type, () => void messages.received++);
}

/** @type {import('./base.js').Hook} */
function countedPost(original, self, args) {
  const result = apply(original, self, args);
  messages.sent++;
  return result;
}

/** @type {import('./base.js').Hook} */
function postAbroad(original, self, args) {
  clock.wantsDriver = true;
  return countedPost(original, self, args);
}

/**
 * A scheduler that posts to itself until a deadline would never let time move, so a long chain goes on one link a frame.
 * @type {import('./base.js').Hook}
 */
function postOnPort(original, port, args) {
  if (chainTime !== clock.now) [chainTime, chainLength] = [clock.now, chainDeferred ? CHAIN_LIMIT : 0];
  if (++chainLength <= CHAIN_LIMIT || Object(args[0]) === args[0]) return countedPost(original, port, args);
  chainDeferred++;
  schedule(() => {
    chainDeferred--;
    countedPost(original, port, args);
  }, nextMultiple(clock.now, FRAME_MS) - clock.now);
  return undefined;
}

export function installMessages() {
  hook(MessagePort.prototype, 'postMessage', postOnPort);
  hook(MessagePort.prototype, 'start', (original, port, args) => (countArrivals(port), apply(original, port, args)));
  hookProperty(MessagePort.prototype, 'onmessage', { set: (original, port, args) => (countArrivals(port), apply(original, port, args)) });
  for (const kind of ['Worker', 'ServiceWorker', 'Client']) hook(realm[kind]?.prototype, 'postMessage', postAbroad);
  for (const kind of ['Worker', 'SharedWorker']) {
    hookConstructor(kind, (original, args, newTarget) => {
      const worker = construct(original, args, newTarget);
      clock.wantsDriver = true;
      messages.sent++;
      countArrivals(worker);
      // An error that is no ErrorEvent means that the worker never started.
      listen(worker, 'error', event => void (event instanceof ErrorEvent || messages.received++));
      return worker;
    });
  }
  if (inWindow) {
    try {
      if (navigator.serviceWorker) countArrivals(navigator.serviceWorker);
    } catch {
      // A sandboxed frame may not even ask.
    }
    return;
  }
  hook(realm, 'postMessage', postAbroad);
  countArrivals(realm);
  let connections = 0;
  listen(realm, 'connect', () => void (connections++ && messages.received++));
}
