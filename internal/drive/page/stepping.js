// Moves page time on for the driver, as far as it can go without the driver's help.
import { RealPromise, apply, config, construct, hookConstructor, idle, inWindow, realSetTimeout, realm } from './base.js';
import { wiped } from './canvas.js';
import { waitForFonts } from './fonts.js';
import { advanceAnimations, collectAnimations, collectSmil, liveAnimations, nextPhaseChange, phases } from './animations.js';
import { commitChanges, mutations, watchChanges } from './changes.js';
import { collectRefreshes } from './delays.js';
import { advanceMedia, collectMedia, nextMediaEvent } from './media.js';
import { deliverReplies, messages, nextReply } from './messages.js';
import { hasIntercepted } from './shield.js';
import { GRID_MS, clock, nextCallback, runOneCallback, setTime } from './time.js';
import { holdsFrames } from './webgl.js';
import { pendingWork, traffic } from './work.js';

/** When the driver must next look, because something has run that may have made a request. */
let driverDue = Infinity;
let seenSent = 0, seenReceived = 0;

/** Lets the page's own tasks run, message chains included. */
async function drain() {
  // A message between two ports of this thread can still be in the pipe when the task queues are empty.
  for (let spare = 3; spare > 0; spare--) {
    const { sent, received } = messages;
    await idle();
    if (messages.sent !== sent || messages.received !== received) spare = 4;
    else if (messages.sent - seenSent <= messages.received - seenReceived) break;
  }
  clock.wantsDriver ||= messages.sent - seenSent > messages.received - seenReceived;
  [seenSent, seenReceived] = [messages.sent, messages.received];
}

/** Takes stock of the animations and media in the document. */
export function survey() {
  if (!inWindow) return;
  collectAnimations();
  if (!mutations.unsearched || !config.virtual) return;
  collectSmil();
  collectMedia();
  collectRefreshes();
  mutations.unsearched = document.readyState === 'loading';
}

/** @returns {number} */
function nextEvent() {
  return Math.min(nextCallback(), nextReply(), driverDue, inWindow ? Math.min(nextPhaseChange(), nextMediaEvent()) : Infinity);
}

/** @param {number} time */
export function advanceTo(time) {
  const ms = time - clock.now;
  if (ms <= 0) return;
  if (inWindow) {
    watchChanges();
    commitChanges();
    advanceAnimations(ms);
  }
  setTime(time);
  if (inWindow) advanceMedia(ms);
}

/** @param {boolean} frame whether a drawn frame is wanted */
function status(frame) {
  const next = nextEvent();
  const work = { local: 0, body: 0, network: 0, drawn: 0 };
  for (const { kind } of pendingWork) work[kind]++;
  clock.wantsDriver = false;
  return {
    now: clock.now, next: next === Infinity ? -1 : next, frame: frame || phases.changed,
    held: holdsFrames(), intercepted: hasIntercepted(), work, bodies: traffic.bodiesOpened, ...messages,
  };
}

/**
 * Lets the page's tasks run, but no timer.
 * @param {{styles?: boolean, drawn?: boolean, waitMs?: number}} options whether to bring styles up to date, which
 *   can start requests and animations; whether a frame was just drawn; and how long to wait for pending work
 */
export async function poll({ styles, drawn, waitMs = 0 }) {
  if (drawn) noteDrawn();
  for (let waited = 0, before = pendingWork.size; before && pendingWork.size >= before && waited < waitMs; waited++) await new RealPromise(later => realSetTimeout(later, 1));
  clock.turn++;
  await drain();
  if (styles && inWindow) {
    survey();
    document.documentElement?.getBoundingClientRect();
  }
  if (inWindow && config.virtual) waitForFonts();
  return status(false);
}

/** How many turns of the microtask queue stand in for the end of a task. */
const MICROTASK_TURNS = 16;

/**
 * The browser draws a 2D canvas at the end of each task. So the frames of a loop that repaints one whole, and does
 * nothing else that the driver knows of, share a task until the driver's next turn, and only the last is drawn.
 * @returns {Promise<boolean>} whether the callback that has just run was such a frame
 */
async function onlyRepainted() {
  if (!wiped.canvas) return false;
  for (let turn = 0; turn < MICROTASK_TURNS; turn++) await undefined;
  return !liveAnimations.size && messages.sent === seenSent && !clock.wantsDriver && !pendingWork.size && clock.now < driverDue;
}

/** Runs timers and frames up to limit, and stops early when the driver is needed. @param {number} limit @param {boolean} drawn */
export async function run(limit, drawn) {
  if (drawn) noteDrawn();
  await drain();
  wiped.canvas = false;
  if (inWindow) watchChanges();
  for (let repainting = false; ;) {
    if (clock.wantsDriver || pendingWork.size) return status(false);
    const replied = nextReply() <= clock.now;
    if (replied) await deliverReplies();
    const ran = replied ? 'reply' : runOneCallback();
    if (ran) {
      driverDue = Math.ceil(clock.now / GRID_MS) * GRID_MS;
      wiped.canvas &&= ran === 'frame';
      repainting = await onlyRepainted();
      if (!repainting) await drain();
      continue;
    }
    survey();
    if (driverDue <= clock.now) {
      driverDue = Infinity;
      return status(inWindow && mutations.undrawn);
    }
    if (phases.changed || clock.now >= limit) return status(false);
    advanceTo(Math.min(limit, nextEvent()));
    // A finished animation's promise may have something to run.
    if (!repainting) await idle();
  }
}

/** @type {(() => void)[]} */
const observations = [];

function noteDrawn() {
  mutations.undrawn = phases.changed = false;
  for (const deliver of observations.splice(0)) queueMicrotask(deliver);
}

export function installStepping() {
  if (!inWindow) return;
  /** @type {import('./base.js').Hook} */
  const scrolls = (original, self, args) => ((mutations.undrawn = true), apply(original, self, args));
  for (const owner of [realm, Element.prototype]) {
    for (const name of ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView']) if (owner[name]) owner[name] = new Proxy(owner[name], { apply: scrolls });
  }
  if (config.stepsFrames) return;
  // This browser draws when it likes, so what observers see is kept for the driver's own frames.
  for (const kind of ['IntersectionObserver', 'ResizeObserver']) {
    hookConstructor(kind, (original, [callback, options], newTarget) => construct(original, [
      (/** @type {unknown} */ entries, /** @type {unknown} */ observer) => observations.push(() => apply(callback, observer, [entries, observer])), options,
    ], newTarget));
  }
}
