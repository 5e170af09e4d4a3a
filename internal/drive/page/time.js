// Page time, and the queues of callbacks that wait for it.
import { apply, config, hook, realm } from './base.js';

export const FRAME_MS = 16;
/** After anything has run, the driver gets its turn at the next multiple of this. */
export const GRID_MS = 128;

export const clock = {
  /** Page time in milliseconds, the same in every frame and worker. */
  now: 0,
  /** The page time at which this document or worker began. */
  born: 0,
  /** When the pending animation frame callbacks run. */
  frameDue: Infinity,
  /** Set by a callback that has done costly drawing: how long the frames that it asked for must wait. */
  drawingPause: 0,
  /** Counts callbacks run, so that a reader can tell a busy loop from separate tasks. */
  turn: 0,
  /** Set when the driver must look before anything else runs. */
  wantsDriver: false,
};

/** @typedef {{set: number, due: number, order: number, depth: number, every: number, delay: number, run: () => void}} Timer */
/** @type {Map<number, Timer>} */
const timers = new Map();
/** @type {Map<number, {callback: FrameRequestCallback, due: number}>} */
const frameCallbacks = new Map();
/** @type {Map<number, FrameRequestCallback>} */
const thisFrame = new Map();
let lastHandle = 0, lastOrder = 0, timerDepth = 0;

/** @param {number} time @param {number} step @returns {number} the first multiple of step after time */
export function nextMultiple(time, step) {
  return (Math.floor(time / step) + 1) * step;
}

/** @param {number} delay @param {number} depth @returns {number} */
function dueAfter(delay, depth) {
  // As in HTML, deeply nested timers wait 4 ms, so that a chain of them cannot stop time.
  return clock.now + Math.max(delay, depth > 5 ? 4 : 0);
}

/** @param {() => void} run @param {number} delay @param {boolean} [repeats] @returns {number} */
export function schedule(run, delay, repeats = false) {
  const depth = timerDepth + 1;
  timers.set(++lastHandle, { set: clock.now, due: dueAfter(delay, depth), order: ++lastOrder, depth, every: repeats ? delay : -1, delay, run });
  return lastHandle;
}

/** @param {number} handle */
export function cancel(handle) {
  timers.delete(handle);
}

/** @returns {[number, Timer] | undefined} */
function firstTimer() {
  let first;
  for (const entry of timers) {
    if (!first || entry[1].due < first[1].due || (entry[1].due === first[1].due && entry[1].order < first[1].order)) first = entry;
  }
  return first;
}

/** A longer timer is no wait for a visitor to linger. */
const MAX_DWELL_MS = 5000;

/** @param {number} since @returns {number} the time left to the last of the timers that an event or an observer has set since then */
export function dwellSince(since) {
  const waiting = [...timers.values()].filter(({ set, due, depth }) => depth === 1 && set >= since && due - set <= MAX_DWELL_MS);
  return waiting.reduce((left, { due }) => Math.max(left, due - clock.now), 0);
}

/** @returns {number} the page time of the next timer or animation frame */
export function nextCallback() {
  return thisFrame.size ? clock.now : Math.min(firstTimer()?.[1].due ?? Infinity, clock.frameDue);
}

/** A timer is slow from this delay on, and one that repeats from four times as much. */
const SLOW_TIMER_MS = 500;

/** @returns {{nextMs: number, ticking: boolean, drawing: boolean}} */
export function pendingTimers() {
  const slow = [...timers.values()].filter(({ delay, every }) => delay >= SLOW_TIMER_MS * (every < 0 ? 1 : 4));
  const drawing = frameCallbacks.size > 0 || [...timers.values()].some(({ delay }) => delay < 100);
  return { nextMs: slow.length ? Math.max(1, Math.ceil(Math.min(...slow.map(({ due }) => due)) - clock.now)) : 0, ticking: timers.size > 0, drawing };
}

/** @param {() => void} callback */
function guarded(callback) {
  clock.turn++;
  try {
    callback();
  } catch (error) {
    realReportError(error);
  }
}
const realReportError = reportError.bind(realm);

/** Runs one callback that is due, timers before frames. @returns {'timer' | 'frame' | ''} its kind, if there was one */
export function runOneCallback() {
  const first = thisFrame.size ? undefined : firstTimer();
  if (first && first[1].due <= clock.now) {
    const [handle, timer] = first;
    // The depth stays set for the callback's microtasks, or `await sleep(0)` could loop for ever at one instant.
    timerDepth = timer.depth;
    if (timer.every < 0) timers.delete(handle);
    else Object.assign(timer, { depth: timer.depth + 1, due: dueAfter(timer.every, timer.depth + 1), order: ++lastOrder });
    guarded(timer.run);
    return 'timer';
  }
  if (!thisFrame.size && clock.frameDue <= clock.now) {
    for (const [handle, { callback, due }] of frameCallbacks) {
      if (due > clock.now) continue;
      thisFrame.set(handle, callback);
      frameCallbacks.delete(handle);
    }
    findFrameDue();
  }
  for (const [handle, callback] of thisFrame) {
    thisFrame.delete(handle);
    const askedBefore = lastHandle;
    clock.drawingPause = 0;
    guarded(() => callback(clock.now - clock.born));
    if (clock.drawingPause) {
      for (const [asked, request] of frameCallbacks) if (asked > askedBefore) request.due = nextMultiple(clock.now, clock.drawingPause);
      findFrameDue();
    }
    return 'frame';
  }
  return '';
}

function findFrameDue() {
  clock.frameDue = Infinity;
  for (const { due } of frameCallbacks.values()) clock.frameDue = Math.min(clock.frameDue, due);
}

/** @param {number} time */
export function setTime(time) {
  clock.now = time;
  timerDepth = 0;
}

/** Moves a document that has just been created to the page time of its creation. @param {number} time */
export function startAt(time) {
  const shift = time - clock.born;
  for (const timer of timers.values()) timer.due += shift;
  for (const request of frameCallbacks.values()) request.due = nextMultiple(time, FRAME_MS);
  findFrameDue();
  clock.born = clock.now = time;
}

/** @param {boolean} repeats @returns {import('./base.js').Hook} */
function timerSetter(repeats) {
  return (_original, _self, [handler, delay, ...args]) =>
    schedule(typeof handler === 'function' ? () => apply(handler, realm, args) : () => realEval(handler), Math.max(0, delay | 0), repeats);
}
const realEval = realm.eval;

/** @returns {IdleDeadline} a deadline that runs out as it is asked, since time stands still in a callback */
function idleDeadline() {
  let asked = 0;
  return { didTimeout: false, timeRemaining: () => Math.max(0, 50 - asked++ / 10) };
}

export function installTimers() {
  hook(realm, 'setTimeout', timerSetter(false));
  hook(realm, 'setInterval', timerSetter(true));
  hook(realm, 'requestIdleCallback', (_original, _self, [callback]) =>
    schedule(() => callback(idleDeadline()), nextMultiple(clock.now, FRAME_MS) - clock.now));
  for (const name of ['clearTimeout', 'clearInterval', 'cancelIdleCallback']) {
    hook(realm, name, (_original, _self, [handle]) => void timers.delete(handle | 0));
  }
  hook(realm, 'requestAnimationFrame', (original, _self, [callback]) => {
    if (typeof callback !== 'function') return apply(original, realm, [callback]);
    const due = nextMultiple(clock.now, FRAME_MS);
    frameCallbacks.set(++lastHandle, { callback, due });
    clock.frameDue = Math.min(clock.frameDue, due);
    return lastHandle;
  });
  hook(realm, 'cancelAnimationFrame', (_original, _self, [handle]) => void (frameCallbacks.delete(handle) || thisFrame.delete(handle)));
  hook(realm.Scheduler?.prototype, 'postTask', (original, self, [task, options]) => {
    if (!(options?.delay > 0)) return apply(original, self, [task, options]);
    return new Promise(resolve => schedule(() => resolve(apply(original, self, [task, { ...options, delay: 0 }])), options.delay));
  });
  hook(AbortSignal, 'timeout', (_original, _self, [delay]) => {
    const controller = new AbortController();
    schedule(() => controller.abort(new DOMException('signal timed out', 'TimeoutError')), Number(delay));
    return controller.signal;
  });
}

const realPerformanceNow = performance.now.bind(performance);
let reads = 0, readTurn = 0, spun = 0;

/** @returns {number} milliseconds since this document or worker began */
export function elapsed() {
  if (!config.virtual) return realPerformanceNow();
  // A loop that waits for the clock would never end, so time creeps on for a reader who keeps asking.
  if (readTurn !== clock.turn) [readTurn, reads] = [clock.turn, 0];
  if (++reads > 20000 && reads % 100 === 0) spun = Math.max(spun, clock.now) + 1;
  return Math.max(clock.now, spun) - clock.born;
}
