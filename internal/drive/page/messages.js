// Counts messages between threads and ports. While more were sent than received, one is still on its way.
import { apply, construct, hook, hookConstructor, hookProperty, idle, inWindow, listen, realm } from './base.js';
import { FRAME_MS, clock, nextMultiple, schedule } from './time.js';
import { workUntil } from './work.js';

// A worker's creation counts as a message to it.
export const messages = { sent: 0, received: inWindow || realm.registration ? 0 : 1 };

const CHAIN_LIMIT = 500, ROUND_LIMIT = 100;
let chainLength = 0, chainTime = 0, chainDeferred = 0;

/** @type {WeakSet<EventTarget>} */
const counted = new WeakSet();

/** @param {EventTarget} target */
function countArrivals(target) {
  if (counted.has(target)) return;
  counted.add(target);
  for (const type of ['message', 'messageerror']) listen(target, type, event => void (event.isTrusted && messages.received++), { capture: true });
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

/** @type {{worker: Worker, place: number, event: MessageEvent}[]} */
let replies = [];
let workersMade = 0, roundTime = 0, roundsLeft = ROUND_LIMIT;

/**
 * Workers run side by side, and answer in any order. Their replies wait until all are quiet, and then come worker by worker.
 * @param {Worker} worker
 */
function orderReplies(worker) {
  const place = workersMade++;
  listen(worker, 'message', event => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    replies.splice(replies.findLastIndex(reply => reply.place <= place) + 1, 0, { worker, place, event });
  }, { capture: true });
}

/** An endless dialogue with a worker would never let time move, so a long one goes on one round a frame. @returns {number} */
export function nextReply() {
  if (!replies.length) return Infinity;
  if (roundTime !== clock.now) [roundTime, roundsLeft] = [clock.now, roundsLeft ? ROUND_LIMIT : 1];
  return roundsLeft ? clock.now : nextMultiple(clock.now, FRAME_MS);
}

/** Hands over the replies that have gathered. @returns {Promise<void>} */
export async function deliverReplies() {
  roundsLeft--;
  const round = replies;
  replies = [];
  for (const { worker, event: { data, ports } } of round) {
    if (terminated.has(worker)) continue;
    clock.turn++;
    worker.dispatchEvent(new MessageEvent('message', { data, ports: [...ports] }));
    await idle();
  }
}

/** @type {WeakSet<Worker>} */
const terminated = new WeakSet();

function installBroadcasts() {
  // How many channels will hear a broadcast is unknown, so one of this thread's own shows that it has gone round.
  const RealChannel = realm.BroadcastChannel;
  hook(RealChannel?.prototype, 'postMessage', (original, channel, args) => {
    const witness = new RealChannel(channel.name);
    try {
      apply(original, channel, args);
    } catch (error) {
      witness.close();
      throw error;
    }
    workUntil(witness, ['message', 'messageerror']);
    listen(witness, 'message', () => witness.close());
  });
}

export function installMessages() {
  installBroadcasts();
  hook(realm.Worker?.prototype, 'terminate', (original, worker, args) => (terminated.add(worker), apply(original, worker, args)));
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
      if (kind === 'Worker') orderReplies(/** @type {Worker} */ (worker));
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
