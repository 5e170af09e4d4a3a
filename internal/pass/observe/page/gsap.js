// GSAP's tweens and ScrollTriggers. A bundled GSAP has no global, so its objects are met as they are
// built: each assigns a field that nothing else has, and Object.prototype has a setter for that name.
import { apply, defineProperty, hook, now, quietly, realMicrotask } from './lent.js';
import { triggerNow, withScheduler } from './causes.js';
import { nameOf } from './naming.js';
import { log } from './records.js';
import { callStack, stackKey } from './stacks.js';

/** @typedef {import('./stacks.js').Call} Call */

const SETTINGS = new RegExp('^(id|data|duration|delay|ease|easeEach|easeReverse|stagger|repeat(Delay|Refresh)?|yoyo(Ease)?|paused|reversed|overwrite|lazy|inherit|' +
  'parent|defaults|immediateRender|runBackwards|startAt|keyframes|scrollTrigger|callbackScope|stringFilter|autoRevert|clearProps|force3D|on[A-Z].*)$');
const CURVE_STEPS = 40;

/** The tweens that are being drawn, outermost first. @type {any[]} */
const rendering = [];
/** @type {WeakSet<object>} */
const hookedPrototypes = new WeakSet();
/** @type {WeakSet<object>} */
const playedTweens = new WeakSet();
/** The trigger of the call that set a paused tween or timeline going. @type {WeakMap<object, string>} */
const playedBy = new WeakMap();
/** @type {Set<any>} */
const scrollTriggers = new Set();

/** @param {Element} element @returns {boolean} whether a write to it is a tween's or a pin's, which have their own nodes */
export function isGsapWriting(element) {
  if (rendering.some(tween => tween._dur > 0 && tween._targets.includes(element))) return true;
  for (const { pin, spacer } of scrollTriggers) if (pin === element || spacer === element) return true;
  return false;
}

/** @param {RegExp} entrance the names of the functions by which a page calls in @returns {Call[]} */
function stackIntoGsap(entrance) {
  const stack = callStack();
  let last = stack.slice(0, 4).findIndex(({ name }) => entrance.test(name));
  if (/(^|\.)(quickTo|stagger(To|From|FromTo))$/.test(stack[last + 1]?.name)) last++;
  return withScheduler(stack.map((call, i) => (i <= Math.max(last, 0) ? { ...call, library: 'gsap' } : call)));
}

/** @param {any} tween @returns {any[]} the tween and the timelines around it, without the global one */
function ancestry(tween) {
  /** @type {any[]} */
  const line = [];
  for (let at = tween; at && at.vars?.id !== 'root' && !line.includes(at); at = at.parent ?? at._dp) line.push(at);
  return line;
}

/** @param {any} trigger @returns {object} */
function describeScrollTrigger(trigger) {
  const { vars } = trigger, scrub = Boolean(vars.scrub) || vars.scrub === 0;
  const text = (/** @type {unknown} */ value, /** @type {string} */ unset) => (typeof value === 'function' ? 'a function' : String(value ?? unset));
  return {
    trigger: typeof vars.trigger === 'string' ? vars.trigger : trigger.trigger ? nameOf(trigger.trigger).target : '',
    start: text(vars.start, !trigger.trigger ? '0' : trigger.pin ? 'top top' : 'top bottom'), end: text(vars.end, trigger.trigger ? 'bottom top' : 'max'),
    startPx: Math.round(trigger.start) || 0, endPx: Math.round(trigger.end) || 0, pin: Boolean(trigger.pin),
    scrub, scrubSeconds: typeof vars.scrub === 'number' ? vars.scrub : 0,
    // GSAP writes its default, "play", into the page's own configuration.
    toggleActions: scrub ? '' : [...String(vars.toggleActions).split(' '), 'none', 'none', 'none'].slice(0, 4).join(' '),
  };
}

/** @param {any} vars @returns {string[]} */
function tweenedProperties(vars) {
  const frames = vars.keyframes ? Object.entries(vars.keyframes) : [];
  const inFrames = frames.flatMap(([key, frame]) => (/^[\d.]+%?$/.test(key) ? Object.keys(frame) : [key]));
  const names = Object.keys(vars).flatMap(key => (/^(css|attr)$/.test(key) ? Object.keys(vars[key]) : [key]));
  return [...new Set([...names, ...inFrames])].filter(key => !SETTINGS.test(key));
}

/** @param {any} tween @param {any} part the tween that moves this target, which under a stagger is one inside it @returns {object} */
function describeTween(tween, part) {
  const { vars } = tween, [, ...timelines] = ancestry(tween), { ease } = part.vars;
  const repeats = [part, tween, ...timelines].find(animation => animation._repeat) ?? tween;
  const ms = (/** @type {number} */ seconds) => Math.round(seconds * 1e6) / 1e3;
  const properties = tweenedProperties(vars), isDefault = String(ease).replace(/\s|return|;/g, '').includes('1-Math.pow(1-') && ease(0.5) === 0.75;
  return {
    name: String(vars.id ?? properties.join(', ')), properties, durationMs: ms(part._dur), delayMs: ms(tween._delay + (part === tween ? 0 : part._start)),
    iterations: repeats._repeat < 0 ? -1 : repeats._repeat + 1, direction: repeats._yoyo ? 'alternate' : 'normal',
    easing: typeof ease === 'string' ? ease : vars.keyframes ? 'none' : isDefault ? 'power1.out' : 'a function',
    details: {
      call: vars.runBackwards ? 'from' : vars.startAt ? 'fromTo' : 'to',
      ...timelines.length ? { timeline: String(timelines[0].vars.id ?? 'unnamed'), position: `${ms(tween._start)} ms` } : {},
    },
  };
}

/** @param {any} tween @param {Call[]} stack @param {string} trigger @param {number} at */
function logTween(tween, stack, trigger, at) {
  // ScrollTrigger measures an element with a tween that it kills at once.
  if (!tween.parent && !tween._tTime) return;
  if (!(tween._dur > 0) || ancestry(tween).some(animation => animation.data === 'nested' || animation.vars.data === 'nested')) return;
  /** @type {any[]} */
  const parts = tween.timeline && !tween.vars.keyframes ? tween.timeline.getChildren(false) : [];
  for (const target of tween._targets) {
    // ScrollTrigger smooths a scrub by tweening the page's tween.
    if (Object(target) !== target || typeof target === 'function' || '_tDur' in target) continue;
    const part = parts.find(child => child._targets?.[0] === target) ?? tween;
    log('effect', target, `tween ${stackKey(stack)}`, () => ({
      library: 'gsap', stack, at, ...describeTween(tween, part), ...target instanceof Element ? {} : { target: 'object', within: [] },
    }), record => {
      const line = ancestry(tween), scrollTrigger = line.map(animation => animation.scrollTrigger).find(Boolean);
      if (scrollTrigger?.vars) record.scrollTrigger = describeScrollTrigger(scrollTrigger);
      record.mechanism = record.scrollTrigger ? 'gsap-scrolltrigger' : 'gsap-timeline';
      if (record.unplayed !== false) record.trigger = record.scrollTrigger ? 'scroll' : line.map(animation => playedBy.get(animation)).find(Boolean) ?? trigger;
      record.unplayed = !record.scrollTrigger && !playedTweens.has(tween) && record.runs === 1;
      if (typeof part._ease === 'function') record.curve ??= Array.from({ length: CURVE_STEPS + 1 }, (_, i) => [i / CURVE_STEPS, Number(part._ease(i / CURVE_STEPS)) || 0]);
    });
  }
}

/** @param {any} prototype Tween.prototype */
function hookTweens(prototype) {
  hookedPrototypes.add(prototype);
  hook(prototype, 'render', (original, tween, args) => {
    rendering.push(tween);
    try {
      return apply(original, tween, args);
    } finally {
      rendering.pop();
      if (tween._time > 0) playedTweens.add(tween);
    }
  });
  for (const name of ['play', 'restart', 'resume', 'reverse']) {
    hook(Object.getPrototypeOf(prototype), name, (original, animation, args) => {
      if (!playedBy.has(animation) && !animation._tTime) playedBy.set(animation, triggerNow());
      return apply(original, animation, args);
    });
  }
}

/** @param {any} tween */
function meetTween(tween) {
  if (!Array.isArray(tween._targets) || typeof tween.totalTime !== 'function') return;
  if (!hookedPrototypes.has(Object.getPrototypeOf(tween))) hookTweens(Object.getPrototypeOf(tween));
  if (tween.vars.duration === 0 && !tween.vars.keyframes) return;
  const stack = stackIntoGsap(/(^|\.)(to|from|fromTo)$/), trigger = triggerNow(), at = now();
  // Its constructor has not finished.
  realMicrotask(() => quietly(() => logTween(tween, stack, trigger, at)));
}

/** A ScrollTrigger with no tween still pins, toggles a class or calls back. @param {any} trigger */
function meetScrollTrigger(trigger) {
  if (!trigger.vars || scrollTriggers.has(trigger)) return;
  scrollTriggers.add(trigger);
  const stack = stackIntoGsap(/(^|\.)create$/);
  realMicrotask(() => quietly(() => {
    if (trigger.animation) return;
    const name = String(trigger.vars.id ?? (trigger.pin ? 'pin' : trigger.vars.toggleClass ? 'toggleClass' : 'callbacks'));
    log('effect', trigger.pin ?? trigger.trigger ?? document.documentElement, `trigger ${stackKey(stack)}`,
      () => ({ mechanism: 'gsap-scrolltrigger', library: 'gsap', name, trigger: 'scroll', iterations: 1, stack }),
      record => void (record.scrollTrigger = describeScrollTrigger(trigger)));
  }));
}

/** @param {string} field @param {(object: any) => void} meet */
function onFirstAssignment(field, meet) {
  defineProperty(Object.prototype, field, {
    configurable: true,
    set(value) {
      defineProperty(this, field, { value, writable: true, enumerable: true, configurable: true });
      quietly(() => meet(this));
    },
  });
}

export function installGsap() {
  onFirstAssignment('_ptLookup', meetTween);
  onFirstAssignment('labelToScroll', meetScrollTrigger);
}
