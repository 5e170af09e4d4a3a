// CSS animations and transitions, Web Animations, scroll timelines and view transitions.
import { afterCall, allRoots, animationWatchers, apply, construct, documentKey, hook, hookConstructor, lineage, listen, quietly, realPostTask, realm } from './lent.js';
import { triggerNow, triggerOfStyle, withScheduler } from './causes.js';
import { nameOf } from './naming.js';
import { log, logUnexplained } from './records.js';
import { callStack, stackKey } from './stacks.js';
import { inlineTransitions } from './writes.js';

/** @typedef {import('./stacks.js').Call} Call */
/** @typedef {import('./records.js').Observation} Observation */

/** Where each animation was made by a script. @type {WeakMap<Animation, Call[]>} */
const madeAt = new WeakMap();
/** @type {WeakMap<Animation, Observation | undefined>} */
const animationRecords = new WeakMap();
/** @type {{stack: Call[], trigger: string, parts: Map<string, Observation | undefined>} | undefined} */
let viewTransition;
/** The triggers of animations that were there before the driver looked. @type {WeakMap<Animation, string>} */
const earlyTriggers = new WeakMap();
/** The number of each question about a rule, by what decides its answer. @type {Map<string, number>} */
const ruleQuestions = new Map();

/** @param {string} name @returns {string} */
function dashed(name) {
  return name.startsWith('--') ? name : name.replace(/^css(?=[A-Z])/, '').replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`);
}

/** @param {KeyframeEffect} effect */
function describeEffect(effect) {
  const { duration, delay, iterations, direction, easing } = effect.getComputedTiming();
  const frames = effect.getKeyframes();
  const namesIn = (/** @type {ComputedKeyframe} */ frame) => Object.keys(frame).filter(key => !/^(offset|computedOffset|easing|composite)$/.test(key));
  // CSS keeps the easing on each keyframe, and script usually on the effect.
  const curves = frames.filter(frame => frame.computedOffset < 1).map(frame => frame.easing);
  const own = new Set(curves).size === 1 ? [curves[0]] : curves;
  const easings = [...easing === 'linear' ? [] : [easing], ...curves.every(curve => curve === 'linear') ? [] : own];
  const keyframes = frames.map(frame => `${Math.round(frame.computedOffset * 1e4) / 100}% { ${namesIn(frame).map(key => `${dashed(key)}: ${frame[key]}`).join('; ')} }`);
  return {
    properties: [...new Set(frames.flatMap(namesIn).map(dashed))], easing: easings.join(', ') || 'linear',
    durationMs: typeof duration === 'number' ? duration : 0, delayMs: typeof delay === 'number' ? delay : 0,
    iterations: iterations === Infinity ? -1 : iterations, direction, details: /** @type {Record<string, string>} */ ({ keyframes: keyframes.join(' ').slice(0, 600) }),
  };
}

/**
 * Stops the page until the driver's side has asked the browser which rule applies, which only it can do for every
 * style sheet, and only while the element is in this state. It reads the arguments by name.
 * With no debugger listening, this does nothing.
 * @param {Element} _element @param {{document: string, number: number, pseudo: string, keyframes: string, property: string}} _question
 */
function askAboutRule(_element, _question) {
  // eslint-disable-next-line no-debugger
  debugger;
}

/** @param {Element} element @param {string} pseudo @param {string} keyframes @param {string} property @param {string} timing @returns {number} */
function ruleNumber(element, pseudo, keyframes, property, timing) {
  // Which keyframes a name means depends only on the tree that the element is in.
  const context = keyframes ? nameOf(element).within : lineage(element).slice(0, 3).map(at => `${at.localName}#${at.getAttribute('id')}.${at.getAttribute('class')}`);
  const key = [keyframes, property, pseudo, timing, keyframes ? '' : element.getAttribute('style')?.match(/transition[^;]*/)?.[0], ...context].join('\n');
  let number = ruleQuestions.get(key);
  if (!number) {
    ruleQuestions.set(key, number = ruleQuestions.size + 1);
    askAboutRule(element, { document: documentKey, number, pseudo, keyframes, property });
  }
  return number;
}

/** @param {any} animation @returns {Record<string, string>} */
function describeTimeline({ timeline, rangeStart, rangeEnd }) {
  const edge = (/** @type {any} */ range) => (typeof range === 'string' ? range : `${range?.rangeName ?? ''} ${range?.offset ?? ''}`.replace(/^none/, '').trim());
  const source = timeline.subject ?? timeline.source;
  return { timeline: `${timeline.subject ? 'view' : 'scroll'}(${timeline.axis})${source ? ` of ${nameOf(source).target}` : ''}`, range: `${edge(rangeStart)} to ${edge(rangeEnd)}` };
}

/** @param {Animation} animation @returns {boolean} */
const isHeldAtStart = animation => animation.playState === 'paused' && !animation.currentTime;

/** @param {Animation} animation */
function noteAnimation(animation) {
  const effect = animation.effect, element = effect instanceof KeyframeEffect ? effect.target : null;
  if (!(effect instanceof KeyframeEffect) || !element || animationRecords.has(animation)) return;
  const pseudo = effect.pseudoElement ?? '', facts = describeEffect(effect);
  const keyframes = animation instanceof CSSAnimation ? animation.animationName : '';
  const property = animation instanceof CSSTransition ? animation.transitionProperty : '';
  const fromCss = Boolean(keyframes || property);
  if (fromCss && pseudo.startsWith('::view-transition')) return noteViewTransitionPart(animation, pseudo, facts);
  const stack = fromCss ? inlineTransitions.get(element) : madeAt.get(animation) ?? withScheduler(callStack());
  const scrolls = realm.ScrollTimeline && animation.timeline instanceof realm.ScrollTimeline;
  if (scrolls) Object.assign(facts.details, describeTimeline(animation));
  const wasConnected = element.isConnected, timing = `${facts.durationMs} ${facts.easing}`;
  const rule = fromCss ? ruleNumber(element, pseudo, keyframes, property, keyframes ? '' : `${timing} ${facts.delayMs}`) : 0;
  const name = keyframes || property || animation.id || facts.properties.join(', ');
  const trigger = scrolls ? 'scroll' : fromCss ? earlyTriggers.get(animation) ?? triggerOfStyle(element) : triggerNow();
  // A transition that is reversed midway is shortened by the browser, and is the same effect.
  const declared = property ? getComputedStyle(element, pseudo).transition : timing;
  animationRecords.set(animation, log('effect', element, [name, pseudo, declared, fromCss || stackKey(stack ?? [])].join('\n'), () => ({
    mechanism: scrolls ? 'scroll-timeline' : keyframes ? 'css-keyframes' : property ? 'css-transition' : 'waapi',
    name, pseudo, trigger, rule, stack: keyframes ? undefined : stack, ...facts,
  }), record => {
    if (record.unplayed === false) return;
    // Libraries try the API out on elements that are never shown.
    const waits = record.runs === 1 && isHeldAtStart(animation), isShown = wasConnected || element.isConnected;
    if (record.unplayed && !waits && fromCss) record.trigger = triggerOfStyle(element);
    record.unplayed = waits || !isShown;
  }));
}

/** @param {string} name @returns {Element} */
function elementNamed(name) {
  const all = allRoots().flatMap(root => [...root.querySelectorAll('*')]);
  return all.find(element => getComputedStyle(element).viewTransitionName === name) ?? document.documentElement;
}

/**
 * Makes one effect of the animations of one name's group, old image and new image.
 * @param {any} animation @param {string} pseudo @param {ReturnType<typeof describeEffect>} facts
 */
function noteViewTransitionPart(animation, pseudo, facts) {
  animationRecords.set(animation, undefined);
  const name = /\((.*)\)/.exec(pseudo)?.[1] ?? 'root', run = viewTransition ??= { stack: [], trigger: 'load', parts: new Map() };
  if (!run.parts.has(name)) {
    run.parts.set(name, log('effect', elementNamed(name), `view ${name} ${stackKey(run.stack)}`,
      () => ({ mechanism: 'view-transition', name, trigger: run.trigger, stack: run.stack, properties: [], details: {}, durationMs: -1 })));
  }
  const record = run.parts.get(name);
  if (!record || record.runs > 1) return;
  const { properties, details } = record, isAuthored = !/^-ua-/.test(animation.animationName ?? '');
  if (facts.durationMs > record.durationMs || (isAuthored && facts.durationMs === record.durationMs)) Object.assign(record, facts, { details });
  record.properties = [...new Set([...properties, ...facts.properties])];
  if (isAuthored) record.details[pseudo] = `${animation.animationName ?? animation.transitionProperty} ${facts.durationMs}ms ${facts.easing}`;
}

export function reportSkippedTransition() {
  if (viewTransition?.parts.size === 0 && !realm.document.activeViewTransition) {
    logUnexplained(document, 'a view transition was started, and no animation of it was seen', viewTransition.stack);
  }
}

/** A click comes at the same instant as the move before it, and must not be credited with what hovering started. */
function noteHovered() {
  for (const animation of allRoots().flatMap(root => root.getAnimations())) {
    const element = /** @type {KeyframeEffect | null} */ (animation.effect)?.target;
    if (element && !animationRecords.has(animation) && !earlyTriggers.has(animation)) earlyTriggers.set(animation, triggerOfStyle(element));
  }
}

export function installAnimations() {
  // A task runs after the move's frame, when asking for the animations brings no style up to date early.
  listen(realm, 'pointerover', () => realPostTask(() => quietly(noteHovered)), { capture: true, passive: true });
  animationWatchers.push(animation => quietly(() => noteAnimation(animation)));
  // The driver tells of some animations only at its next look, by when the call is over.
  afterCall(Element.prototype, 'animate', (_element, _args, animation) => noteAnimation(animation));
  hookConstructor('Animation', (original, args, newTarget) => {
    const animation = construct(original, args, newTarget);
    quietly(() => madeAt.set(animation, withScheduler(callStack())));
    return animation;
  });
  hook(Animation.prototype, 'play', (original, animation, args) => {
    const record = animationRecords.get(animation);
    if (record?.runs === 1 && isHeldAtStart(animation)) Object.assign(record, { trigger: triggerNow(), unplayed: false });
    return apply(original, animation, args);
  });
  for (const owner of [Document.prototype, Element.prototype]) {
    afterCall(owner, 'startViewTransition', () => void (viewTransition = { stack: withScheduler(callStack()), trigger: triggerNow(), parts: new Map() }));
  }
}
