// What set the running code off: the load, a timer or an input, followed through timers and animation frames.
import { afterCall, apply, clock, eachRoot, hook, lineage, listen, now, realMicrotask, realm } from './lent.js';
import { callStack } from './stacks.js';

/** @typedef {import('./stacks.js').Call} Call */
/**
 * @typedef {object} Cause
 * @property {string} kind empty if this document cannot tell, as after an input to another frame
 * @property {number} at the page time at which it came about
 * @property {Call[]} [stack] the call that scheduled the first callback of a chain
 * @property {boolean} [loops] whether it came through a callback that is due within a few frames
 */

/** A shorter wait is a way to yield or to draw frames, and not a timer that a visitor notices. */
const NOTICED_MS = 50;
/** How long an input is held responsible for what has no other known cause. */
const INPUT_LASTS_MS = 2500;
/** How many promise reactions after a callback still count as part of it. */
const MICROTASK_HOPS = 8;
const MAX_SCHEDULING_CALLS = 48;
const INPUT_KINDS = {
  scroll: 'scroll', wheel: 'scroll', pointerover: 'hover', pointerout: 'hover', pointermove: 'hover',
  pointerdown: 'click', pointerup: 'click', click: 'click', keydown: 'key', focusin: 'focus', dragstart: 'drag',
};

/** @type {Cause | undefined} */
let lastInput;
/** @type {Cause | undefined} */
let running;
/** @type {WeakMap<Node, Cause & {when: number}>} */
const lastChanges = new WeakMap();
/** @type {WeakMap<XMLHttpRequest, Call[]>} */
const sentAt = new WeakMap();

/** @returns {Cause} */
function ambientCause() {
  if (lastInput && now() - lastInput.at <= INPUT_LASTS_MS) return lastInput;
  return { kind: now() === clock.born || document.readyState !== 'complete' ? 'load' : '', at: now() };
}

/** @returns {Cause} the cause of the code that is running */
export function runningCause() {
  return running ?? ambientCause();
}

/** @returns {boolean} whether the running code is a round of a loop */
export const isLooping = () => Boolean(running?.loops);

/** @returns {string} the trigger of an effect that starts now */
export function triggerNow() {
  const cause = runningCause();
  // A loop that was running already does not explain what it starts to do just after an input.
  return cause.loops && lastInput && lastInput.at > cause.at ? ambientCause().kind || cause.kind : cause.kind;
}

/** @param {Element} element @returns {string} the trigger of a change of style: that of a change to the element or around it, or else an input */
export function triggerOfStyle(element) {
  const changes = [...lineage(element), document].map(node => lastChanges.get(node));
  return changes.find(change => change?.when === now())?.kind ?? ambientCause().kind;
}

/** @param {Call[]} stack @returns {Call[]} the stack, followed by the call that scheduled the running callback */
export function withScheduler(stack) {
  return [...stack, ...scheduler() ?? []];
}

/** @returns {Call[] | undefined} the call that scheduled the running callback, or sent the request that it answers */
function scheduler() {
  return running?.stack ?? sentAt.get(realm.event?.target);
}

/** @returns {Call[]} the stack to give a callback that is scheduled now. Each round of a loop passes on that of the first. */
function schedulingStack() {
  if (running?.loops && running.stack) return running.stack;
  return withScheduler(callStack().map(call => ({ ...call, async: true }))).slice(0, MAX_SCHEDULING_CALLS);
}

/** @param {Cause} cause @param {number} hops */
function leaveCause(cause, hops) {
  if (running !== cause) return;
  if (hops) realMicrotask(() => leaveCause(cause, hops - 1));
  else running = undefined;
}

/** @param {Function} callback @param {number} delay @returns {Function} */
function carryingCause(callback, delay) {
  const parent = runningCause(), loops = delay < NOTICED_MS;
  const stack = schedulingStack();
  const isInput = !['load', 'timer', ''].includes(parent.kind);
  /** @this {unknown} @param {unknown[]} args */
  return function (...args) {
    const waited = !loops && (!isInput || now() - parent.at > INPUT_LASTS_MS);
    const cause = running = waited ? { kind: 'timer', at: now(), stack } : { kind: parent.kind, at: parent.at, stack, loops };
    try {
      return apply(callback, this, args);
    } finally {
      leaveCause(cause, MICROTASK_HOPS);
    }
  };
}

/** @param {Event} event */
function noteInput(event) {
  let kind = INPUT_KINDS[/** @type {keyof typeof INPUT_KINDS} */ (event.type)];
  const before = lastInput?.at === now() ? lastInput.kind : '';
  if (!event.isTrusted || running) return;
  if (event.type === 'pointermove' && /** @type {PointerEvent} */ (event).buttons) kind = 'drag';
  // A press moves the focus, and what it changes can move the page or come under the pointer.
  else if (['click', 'key', 'drag'].includes(before) && kind !== 'key') return;
  else if (before === 'scroll' && /^pointer(over|out)$/.test(event.type) && isWherePointerWas(/** @type {PointerEvent} */ (event))) return;
  if (event instanceof PointerEvent) pointerAt = `${event.screenX} ${event.screenY}`;
  lastInput = { kind, at: now() };
}

let pointerAt = '';
const isWherePointerWas = (/** @type {PointerEvent} */ event) => pointerAt === `${event.screenX} ${event.screenY}`;

/** @type {((record: MutationRecord) => void)[]} */
export const mutationWatchers = [];

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  const change = { kind: triggerNow(), at: now(), when: now() };
  for (const record of records) {
    if (record.type === 'attributes') lastChanges.set(record.target, change);
    for (const node of record.addedNodes) lastChanges.set(/^(STYLE|LINK)$/.test(node.nodeName) ? document : node, change);
    for (const watcher of mutationWatchers) watcher(record);
  }
}

export function installCauses() {
  for (const type of Object.keys(INPUT_KINDS)) listen(realm, type, noteInput, { capture: true, passive: true });
  for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame']) {
    hook(realm, name, (original, self, args) => {
      if (typeof args[0] !== 'function') return apply(original, self, args);
      const delay = typeof args[1] === 'number' || typeof args[1] === 'string' ? Number(args[1]) || 0 : 0;
      return apply(original, self, [carryingCause(args[0], delay), ...args.slice(1)]);
    });
  }
  afterCall(XMLHttpRequest.prototype, 'send', request => sentAt.set(request, schedulingStack()));
  const observer = new MutationObserver(noteChanges);
  eachRoot(root => {
    observer.observe(root, { subtree: true, attributes: true, childList: true, characterData: true });
    // Scroll events do not leave a shadow root.
    if (root !== document) listen(root, 'scroll', noteInput, { capture: true, passive: true });
  });
}
