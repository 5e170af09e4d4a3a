// Installs the hooks before any of the page's own code, and gives the driver its handle.
import { RealPromise, config, defineProperty, hook, hookConstructor, hookProperty, idle, inWindow, listen, realStringify, realm, scriptless } from './base.js';
import { elementAt, focusTarget, isShown, pointOn, resolveControl } from './aiming.js';
import { animationWatchers, installAnimations } from './animations.js';
import { mutations, takeHistories, watchChanges } from './changes.js';
import { installCanvas } from './canvas.js';
import { installCookies } from './cookies.js';
import { installDates, installStopwatches } from './dates.js';
import { installDelays, noteRefreshHeader, releasedAt } from './delays.js';
import { describeDiscovered, discover, recall, remember } from './discovery.js';
import { factsOf } from './facts.js';
import { installFonts } from './fonts.js';
import { chooseFile, offerPaste, startEntering } from './fields.js';
import { installFullscreen } from './fullscreen.js';
import { holdGestures } from './gestures.js';
import { glance, installQueryWatch } from './glance.js';
import { hearsLoads, installListeners, progress, reportHandlers, targetsWithHandlers, handlersOn } from './listeners.js';
import { newLinks } from './links.js';
import { installMedia, showMedia } from './media.js';
import { installMessages } from './messages.js';
import { installOffscreen, readOffscreen } from './offscreen.js';
import { objectsToLeaving } from './prompts.js';
import { holdSelfMoving, stopRealTimeMotion } from './selfmoving.js';
import { readSound } from './sound.js';
import { storedHash } from './stores.js';
import { holdNavigation, holdStill, releaseStill } from './stillness.js';
import { draws, installRandom, seedRandom } from './random.js';
import { measureView, takeRows } from './reading.js';
import { restoreStorage } from './restore.js';
import { bringIntoView, nestedScrollers, scrollport } from './scrolling.js';
import { check, installShield, interceptedFacts, releaseIntercepted, shield } from './shield.js';
import { readDocument } from './snapshot.js';
import { advanceTo, installStepping, poll, run, survey } from './stepping.js';
import { installSheetWatch, takeStyles } from './style.js';
import { startAt, clock, dwellSince, installTimers } from './time.js';
import { adoptRoot, allRoots, focusedElement, idOf, installTree, labelOf, lineage, queryAll, rootWatchers, seen } from './tree.js';
import { transcribe } from './transcribe.js';
import { installValidation } from './validation.js';
import { installWebGl, showHeldFrames, webgl } from './webgl.js';
import { decoding, installWork, pendingWork } from './work.js';

/** @typedef {import('./aiming.js').Control} Control */

const realFrame = realm.requestAnimationFrame?.bind(realm);
let isPlaced = false;

/** Tells a new document or worker the page time. Only the first word counts. @param {number} time */
function begin(time) {
  if (isPlaced || !config.virtual) return;
  isPlaced = true;
  startAt(time);
  if (!config.ordinal && time) seedRandom(time);
}

/** @param {boolean} whole whether to read the style of what is out of view too @returns {string} */
function snapshot(whole) {
  const mayObject = readOffscreen();
  watchChanges();
  survey();
  measureView();
  const histories = takeHistories();
  const root = readDocument(histories, whole);
  mutations.dirty.clear();
  const held = holdSelfMoving(), rows = takeRows(), { styleNames, styles } = takeStyles();
  return `{"rows":${rows},"styleNames":${realStringify(styleNames?.map(names => names.join(' ')).join('\n') ?? '')},${
    realStringify({ root, url: location.href, styles, closedShadowRoot: seen.closedShadowRoot, slowedWebGL: webgl.slowed, draws: draws.count, mayObject, held }).slice(1)}`;
}

/** Does what a snapshot does to the page and to the record of its changes, and reads nothing. */
function skipSnapshot() {
  watchChanges();
  survey();
  takeHistories();
  readSound();
}

/** @param {Element | null} element @param {boolean} withCovers */
const scroller = (element, withCovers) => ({ id: element ? remember(element) : 0, ...scrollport(element, withCovers) });

/** @type {Element | undefined} */
let aimedAt;

/** A control that has the focus from a click gets its ring only by getting the focus anew. @param {HTMLElement} target @param {boolean} [forRing] */
function giveFocus(target, forRing) {
  if (forRing && target === focusedElement() && !target.matches(':focus-visible')) target.blur();
  target.focus(/** @type {FocusOptions} */ ({ preventScroll: true, focusVisible: true }));
}

let isReading = false;

/** @param {(argument: any) => unknown} read @returns {typeof read} the same, but leaving isReading set if the driver has to end it */
function reading(read) {
  return argument => {
    isReading = true;
    try {
      return read(argument);
    } finally {
      isReading = false;
    }
  };
}

const hasHandlerAttribute = () => document.evaluate('//@*[starts-with(name(), "on")]', document, null, XPathResult.BOOLEAN_TYPE).booleanValue;

/** What the observation hooks build on. Their own listeners must not count as the page's. */
export const lent = { hook, hookConstructor, hookProperty, listen, clock, allRoots, lineage, rootWatchers, animationWatchers, isVirtual: config.virtual };

const handle = {
  lent,
  begin, poll, run, advanceTo, reportHandlers, adoptRoot, holdStill, releaseStill, skipSnapshot, holdGestures,
  noteRefreshHeader, showHeldFrames, showMedia, interceptedFacts, releaseIntercepted,
  restoreStorage, transcribe, dwellSince, newLinks: reading(newLinks),
  objectsToLeaving, storedHash,
  snapshot: reading(snapshot), discover: reading(discover), describeDiscovered: reading(describeDiscovered),
  /** @returns {string} what may have held the thread until the driver ended it */
  suspect: () => (isReading ? 'reading' : document.scripts.length || hasHandlerAttribute() ? 'script' : ''),
  /** @param {string[]} selectors @returns {boolean[]} whether each has a match that is shown */
  findsAny: selectors => selectors.map(selector => selector !== '' && CSS.supports(`selector(:is(${selector}))`) && queryAll(`:is(${selector})`).some(isShown)),
  size: () => [innerWidth, innerHeight],
  hearsPictures: () => decoding.asked || hearsLoads() || queryAll(':not(body, script, link):is([onload], [onerror])').length > 0,
  glance: reading(() => ({ ...glance(), stored: storedHash() })),
  now: () => clock.now,
  forgive: () => pendingWork.clear(),
  /** @param {{step: number, shieldPointer: boolean, shieldFocus: boolean, holdsNavigation: boolean}} state */
  setStep({ step, shieldPointer, shieldFocus, holdsNavigation }) {
    Object.assign(shield, { pointer: shieldPointer, focus: shieldFocus });
    progress.step = step;
    holdNavigation(holdsNavigation);
  },
  realFrame: () => (scriptless ? undefined : new RealPromise(drawn => realFrame(drawn)).then(idle).then(idle)),
  scrollers: reading(() => [null, ...nestedScrollers()].map(element => scroller(element, false))),
  scroller: (/** @type {number} */ id) => scroller(recall(id) ?? null, true),

  /** Picks the control that the next calls act on, and scrolls to it. @param {Control} control */
  aim(control) {
    aimedAt = resolveControl(control);
    return { found: Boolean(aimedAt), scrolled: Boolean(aimedAt && aimedAt !== document.documentElement && bringIntoView(aimedAt)) };
  },
  point() {
    const point = aimedAt && pointOn(aimedAt);
    return point ? { x: point.x, y: point.y } : null;
  },
  /** @param {number} x @param {number} y */
  factsAt(x, y) {
    const hit = elementAt(x, y) ?? document.documentElement;
    return { id: idOf(hit), facts: check(hit) };
  },
  /** @param {boolean} itself @returns {object} the facts of what focus() would give the focus to */
  focusFacts: itself => (aimedAt && aimedAt !== document.documentElement ? check(itself ? aimedAt : focusTarget(aimedAt)) : {}),
  /** @param {boolean} forFocus @returns {Element[]} what the pointer or the focus would reach, and those around it */
  aimedLineage: forFocus => (aimedAt ? lineage(forFocus ? focusTarget(aimedAt) : pointOn(aimedAt)?.hit ?? aimedAt) : []),
  /**
   * Gives the focus to the control, or takes it away if that is the page.
   * @param {boolean} [itself] whether to pass over what is inside it @param {boolean} [forRing] whether its focus ring must show
   */
  focus(itself, forRing) {
    const isPage = aimedAt === document.documentElement;
    const element = /** @type {HTMLElement | null} */ (isPage ? focusedElement() : aimedAt);
    if (itself && element && element.tabIndex < 0) element.tabIndex = -1;
    if (isPage) element?.blur();
    else if (element) giveFocus(focusTarget(element), forRing);
    // Where a field's caret starts depends on how it got its value.
    if (focusedElement()?.matches(':read-write') && !getSelection()?.toString()) getSelection()?.modify('move', 'forward', 'documentboundary');
    if (window !== top) window.focus();
  },
  play() {
    // A file that cannot be played shows in the element's state.
    if (aimedAt instanceof HTMLMediaElement) aimedAt.play().catch(() => {});
  },
  startEntering: (/** @type {string} */ value) => startEntering(aimedAt && focusTarget(aimedAt), value),
  offerPaste: (/** @type {string} */ text) => offerPaste(focusedElement(), text),
  emptyStorageElsewhere() {
    for (const [key, oldValue] of Object.entries(localStorage).sort()) {
      localStorage.removeItem(key);
      dispatchEvent(new StorageEvent('storage', { key, oldValue, url: location.href, storageArea: localStorage }));
    }
  },
  chooseFile: (/** @type {Parameters<typeof chooseFile>[1]} */ file) => chooseFile(aimedAt, file),
  inspect() {
    const { innerText, value, checked, ariaChecked, control } = /** @type {any} */ (aimedAt);
    return { text: innerText || String(value ?? ''), checked: checked ?? control?.checked ?? ariaChecked === 'true' };
  },
  /** @returns {object} the facts of whatever a key would reach now */
  focused: () => factsOf(focusedElement() ?? document.documentElement),
  /** @param {boolean} nested @param {number} left @param {number} top */
  scroll(nested, left, top) {
    (nested && aimedAt ? aimedAt : window).scrollTo({ left, top, behavior: 'instant' });
  },
  /** @returns {{x: number, y: number} | null} the middle of something that takes drops */
  dropPoint() {
    if (!aimedAt?.closest('[draggable=true]')) return null;
    const zones = targetsWithHandlers().filter(target => target instanceof Element && target !== aimedAt && handlersOn(target).some(({ type }) => type === 'drop'));
    const point = zones.map(zone => pointOn(/** @type {Element} */ (zone))).find(Boolean);
    return point ? { x: point.x, y: point.y } : null;
  },

  /** Describes the element that holds a child frame, and optionally scrolls to it. @param {Element} owner @param {boolean} show */
  frameOwner(owner, show) {
    const scrolled = show && bringIntoView(owner), rect = owner.getBoundingClientRect(), { paddingLeft, paddingTop } = getComputedStyle(owner);
    const x = rect.left + owner.clientLeft + (parseFloat(paddingLeft) || 0), y = rect.top + owner.clientTop + (parseFloat(paddingTop) || 0);
    return { id: idOf(owner), label: labelOf(owner), x, y, scrolled, shown: rect.width > 8 && rect.height > 8 && owner.checkVisibility() };
  },

  environment: () => ({
    width: innerWidth, height: innerHeight, scale: devicePixelRatio, locale: navigator.language, userAgent: navigator.userAgent,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone, epoch: config.epoch, seed: config.seed, realCrypto: config.realCrypto,
    colorScheme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
    reducedMotion: matchMedia('(prefers-reduced-motion: reduce)').matches ? 'reduce' : 'no-preference',
  }),
};

function install() {
  defineProperty(realm, '__clonegate', { value: handle });
  const startTime = releasedAt();
  installRandom();
  installDates();
  installCookies();
  if (inWindow) installFullscreen();
  if (inWindow && !config.plain) {
    installTree();
    installListeners();
    installAnimations();
    installSheetWatch();
    installQueryWatch();
    installValidation();
  }
  if (!config.plain) installWebGl();
  if (inWindow) installShield();
  installOffscreen();
  if (!config.virtual) return;
  installTimers();
  installStopwatches();
  installWork();
  installDelays();
  installMessages();
  installStepping();
  installCanvas();
  if (!inWindow) return;
  installMedia();
  installFonts();
  stopRealTimeMotion();
  if (startTime) begin(startTime);
  try {
    // A frame that a script has just made starts at its parent's time.
    if (realm.parent !== realm && /^(about|blob):/.test(location.href)) begin(realm.parent.__clonegate.now());
  } catch {
    // The parent is of another origin, and the driver will say the time.
  }
}

if (!realm.__clonegate) install();
