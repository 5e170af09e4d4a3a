// CSS animations, transitions, the Web Animations API and SMIL, moved along by page time.
// The driver has stopped the document's own timeline. Nothing is paused, or `finished` would never resolve.
import { apply, config, getOwnPropertyDescriptor, hook, hookProperty } from './base.js';
import { listenedTypes } from './listeners.js';
import { FRAME_MS, clock } from './time.js';
import { allRoots, queryAll } from './tree.js';

/** Each animation in progress, with the page time at which it was first seen. @type {Map<Animation, number>} */
export const liveAnimations = new Map();
/** @type {((animation: Animation) => void)[]} */
export const animationWatchers = [];
/** @type {Map<SVGSVGElement, {seconds: number, paused: boolean}>} */
const smilClocks = new Map();
/** @type {any} */
const realSvg = {};
/** @type {any} */
const realAnimation = {};
const CSS_EVENTS = ['animationstart', 'animationend', 'animationcancel', 'transitionrun', 'transitionstart', 'transitionend', 'transitioncancel',
  'webkitAnimationEnd', 'webkitTransitionEnd'];

/** Set when an animation has an event to send, which only a drawn frame does. */
export const phases = { changed: false };

/** @param {Animation} animation @returns {boolean} */
function hasAudience(animation) {
  // A view transition ends in the frame after its animations have.
  if (/** @type {KeyframeEffect | null} */ (animation.effect)?.pseudoElement?.startsWith('::view-transition')) return true;
  const fromCss = animation instanceof CSSAnimation || animation instanceof CSSTransition;
  return !fromCss || Boolean(animation.onfinish) || CSS_EVENTS.some(type => listenedTypes.has(type));
}

/** @param {Animation} animation */
function track(animation) {
  if (liveAnimations.has(animation)) return;
  liveAnimations.set(animation, clock.now);
  phases.changed ||= hasAudience(animation);
  for (const watcher of animationWatchers) watcher(animation);
}

/** Finds the animations that have begun or ended since the last look. */
export function collectAnimations() {
  for (const root of allRoots()) root.getAnimations().forEach(track);
  for (const animation of liveAnimations.keys()) {
    const state = animation.playState;
    if (state === 'idle' || (state === 'finished' && !holdsEffect(animation))) {
      liveAnimations.delete(animation);
      phases.changed ||= hasAudience(animation);
    }
  }
}

/** @param {Animation} animation @returns {boolean} whether a finished animation still shows */
function holdsEffect(animation) {
  const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
  return animation.replaceState !== 'removed' && Boolean(effect?.target?.isConnected) && effect?.getComputedTiming().progress !== null;
}

export function collectSmil() {
  if (!config.virtual) return;
  for (const element of queryAll('animate, animateTransform, animateMotion, set')) {
    let svg = /** @type {SVGElement} */ (element).ownerSVGElement;
    while (svg?.ownerSVGElement) svg = svg.ownerSVGElement;
    if (svg) smilClock(svg);
  }
}

/** @param {SVGSVGElement} svg */
function smilClock(svg) {
  let state = smilClocks.get(svg);
  if (!state) {
    smilClocks.set(svg, state = { seconds: 0, paused: false });
    apply(realSvg.pause, svg, []);
    apply(realSvg.seek, svg, [0]);
  }
  return state;
}

/** @param {Animation} animation @returns {boolean} */
function runsOnTime(animation) {
  return animation.playState === 'running' && animation.timeline instanceof DocumentTimeline && animation.playbackRate !== 0;
}

/** @param {Animation} animation @returns {number} the page time until it next starts, repeats or ends */
function untilNextPhase(animation) {
  const { delay = 0, duration, activeDuration, endTime } = /** @type {any} */ (animation.effect?.getComputedTiming() ?? {});
  const time = Number(animation.currentTime), rate = animation.playbackRate;
  const edges = [0, delay, delay + activeDuration, endTime];
  if (listenedTypes.has('animationiteration') && duration > 0) edges.push(delay + (Math.floor((time - delay) / duration) + (rate > 0 ? 1 : 0)) * duration);
  return Math.min(...edges.map(edge => (edge - time) / rate).filter(wait => wait > 1e-3));
}

/** @returns {number} the time of the next frame in which an animation changes phase */
export function nextPhaseChange() {
  let wait = Infinity;
  for (const animation of liveAnimations.keys()) if (runsOnTime(animation)) wait = Math.min(wait, untilNextPhase(animation));
  return Math.ceil((clock.now + wait - 1e-3) / FRAME_MS) * FRAME_MS;
}

/** @param {number} ms */
export function advanceAnimations(ms) {
  // All are read before any is written, since each read after a write recalculates styles.
  const moves = [...liveAnimations.keys()].filter(runsOnTime).map(animation => ({
    animation,
    time: Math.min(Number(animation.currentTime) + ms * animation.playbackRate, Number(animation.effect?.getComputedTiming().endTime ?? 0)),
    turns: untilNextPhase(animation) <= ms + 1e-3,
    backwards: animation.playbackRate < 0,
  }));
  for (const { animation, time, turns, backwards } of moves) {
    animation.currentTime = backwards ? Math.max(time, 0) : time;
    phases.changed ||= turns && hasAudience(animation);
  }
  for (const [svg, state] of smilClocks) {
    if (!svg.isConnected) smilClocks.delete(svg);
    else if (!state.paused) apply(realSvg.seek, svg, [state.seconds += ms / 1000]);
  }
}

export function installAnimations() {
  hook(Element.prototype, 'animate', (original, element, args) => {
    const animation = apply(original, element, args);
    track(animation);
    return animation;
  });
  if (!config.virtual) return;
  hook(Animation.prototype, 'play', (original, animation, args) => {
    apply(original, animation, args);
    track(animation);
  });
  for (const name of ['finish', 'reverse', 'updatePlaybackRate']) {
    hook(Animation.prototype, name, (original, animation, args) => {
      phases.changed = true;
      return apply(original, animation, args);
    });
  }
  installTimeline();
  const svgs = SVGSVGElement.prototype;
  Object.assign(realSvg, { pause: svgs.pauseAnimations, seek: svgs.setCurrentTime });
  hook(svgs, 'pauseAnimations', (_original, svg) => void (smilClock(svg).paused = true));
  hook(svgs, 'unpauseAnimations', (_original, svg) => void (smilClock(svg).paused = false));
  hook(svgs, 'animationsPaused', (_original, svg) => smilClock(svg).paused);
  hook(svgs, 'setCurrentTime', (original, svg, [seconds]) => apply(original, svg, [smilClock(svg).seconds = Number(seconds)]));
}

/** Libraries line animations up by their start times, which must therefore be in page time. */
function installTimeline() {
  realAnimation.timelineTime = getOwnPropertyDescriptor(AnimationTimeline.prototype, 'currentTime')?.get;
  const lead = (/** @type {AnimationTimeline | null} */ timeline) =>
    (timeline instanceof DocumentTimeline ? clock.now - clock.born - apply(realAnimation.timelineTime, timeline, []) : undefined);
  hookProperty(AnimationTimeline.prototype, 'currentTime', {
    get: (original, timeline) => (timeline instanceof DocumentTimeline ? clock.now - clock.born : apply(original, timeline, [])),
  });
  hookProperty(Animation.prototype, 'startTime', {
    get(original, animation) {
      const time = apply(original, animation, []);
      return time === null || lead(animation.timeline) === undefined ? time : clock.now - clock.born - animation.currentTime / (animation.playbackRate || 1);
    },
    set(original, animation, [time]) {
      apply(original, animation, [typeof time === 'number' ? time - (lead(animation.timeline) ?? 0) : time]);
      track(animation);
    },
  });
}
