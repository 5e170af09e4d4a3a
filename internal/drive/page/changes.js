// What happened to each element between two checkpoints: script-driven motion, passing text and short animations.
import { collapse, config, hashText, shorten } from './base.js';
import { animationWatchers, liveAnimations } from './animations.js';
import { clock } from './time.js';
import { UNREAD, allRoots, parentOf, rootWatchers, withoutOrigin } from './tree.js';

const MAX_SAMPLES = 24, MAX_LISTED = 8;
const LOADERS = 'script, link, img, iframe, video, audio, source, object, embed';

/** A run of values, kept as a hash and a thinned sample. @typedef {{count: number, hash: string, stride: number, samples: string[], last: string, at: number}} Series */
/** @typedef {{series: Map<string, Series>, animations: Map<Animation, Record<string, string>>, passingText: string[], changedAt: number}} History */

export const mutations = {
  /** Nodes whose attributes, text or children may differ from the last snapshot. @type {Set<Node>} */
  dirty: new Set(),
  /** Whether the document has changed since the last drawn frame, and since elements were last looked for. */
  undrawn: true,
  unsearched: true,
};
/** @type {Map<Node, History>} */
let histories = new Map();
/** @type {MutationRecord[]} */
let uncommitted = [];
/** @type {{text: string, node: Node, around: Node[], at: number}[]} */
let appeared = [];
let windowStart = 0;
/** @type {MutationObserver | undefined} */
let observer;

/** @param {Node} node @returns {History} */
function historyOf(node) {
  let history = histories.get(node);
  if (!history) histories.set(node, history = { series: new Map(), animations: new Map(), passingText: [], changedAt: 0 });
  return history;
}

/** @param {MutationRecord[]} records */
function note(records) {
  for (const record of records) {
    mutations.undrawn = true;
    mutations.dirty.add(record.type === 'characterData' ? record.target.parentNode ?? record.target : record.target);
    if (config.virtual) uncommitted.push(record);
    if (/^(src|srcset|href)$/.test(record.attributeName ?? '')) clock.wantsDriver ||= /** @type {Element} */ (record.target).matches(LOADERS);
    for (const node of record.addedNodes) {
      if (!(node instanceof Element)) continue;
      mutations.unsearched = true;
      clock.wantsDriver ||= node.matches(LOADERS) || Boolean(node.querySelector(LOADERS));
    }
  }
}

/** Starts watching, once the document has loaded, so that parsing costs nothing. */
export function watchChanges() {
  if (observer) return;
  const watching = observer = new MutationObserver(note);
  const watch = (/** @type {Node} */ root) => watching.observe(root, {
    subtree: true, childList: true, attributes: true, attributeOldValue: true, characterData: true, characterDataOldValue: true,
  });
  allRoots().forEach(watch);
  rootWatchers.push(watch);
  windowStart = clock.now;
  mutations.unsearched = true;
}

/** @returns {boolean} whether `dirty` can be trusted */
export function isWatching() {
  return Boolean(observer);
}

/** @param {Element} element @param {string} key @param {string} value */
function addSample(element, key, value) {
  const history = historyOf(element);
  const series = history.series.get(key) ?? { count: 0, hash: '', stride: 1, samples: [], last: '', at: 0 };
  history.series.set(key, series);
  series.at = clock.now - windowStart;
  series.last = `${series.at}ms ${shorten(withoutOrigin(value), 80)}`;
  series.hash = hashText(series.hash + series.last);
  if (series.count++ % series.stride === 0 && series.samples.push(series.last) > MAX_SAMPLES) {
    series.samples = series.samples.filter((_, i) => i % 2 === 0);
    series.stride *= 2;
  }
}

/** @param {string | null} text @returns {Map<string, string>} */
function declarations(text) {
  return new Map([...(text ?? '').matchAll(/([\w-]+)\s*:\s*((?:[^;("']|\([^)]*\)|"[^"]*"|'[^']*')*)/g)].map(([, name, value]) => [name, value.trim()]));
}

/** @param {Element} element @param {string} name @param {string | null} before */
function commitAttribute(element, name, before) {
  const after = element.getAttribute(name);
  if (after === before || !element.isConnected || name.startsWith('on')) return;
  if (name !== 'style') return addSample(element, `@${name}`, after ?? 'removed');
  const old = declarations(before), current = declarations(after);
  for (const [property, value] of current) if (old.get(property) !== value) addSample(element, property, value);
  for (const property of old.keys()) if (!current.has(property)) addSample(element, property, 'removed');
}

/** @param {Node} node @returns {Text[]} */
function textNodesIn(node) {
  if (node instanceof Text) return UNREAD.has(node.parentElement?.localName ?? '') ? [] : [node];
  return [...node.childNodes].flatMap(textNodesIn);
}

/** Records the state that this instant ends in. What a script changed and changed back was never shown. */
export function commitChanges() {
  if (observer) note(observer.takeRecords());
  if (!uncommitted.length) return;
  /** @type {Map<Node, Set<string | null>>} */
  const done = new Map();
  const gone = new Set(), fresh = new Set();
  for (const { type, target, attributeName, oldValue, addedNodes, removedNodes } of uncommitted) {
    if (type === 'childList') {
      for (const node of removedNodes) for (const text of textNodesIn(node)) if (!fresh.has(text)) gone.add(collapse(text.data));
      for (const node of addedNodes) for (const text of textNodesIn(node)) fresh.add(text);
      continue;
    }
    const names = done.get(target) ?? new Set();
    if (names.has(attributeName)) continue;
    done.set(target, names.add(attributeName));
    if (attributeName) commitAttribute(/** @type {Element} */ (target), attributeName, oldValue);
    else for (const text of textNodesIn(target)) gone.add(fresh.has(text) ? '' : collapse(oldValue ?? '')), fresh.add(text);
  }
  uncommitted = [];
  for (const node of fresh) {
    const text = collapse(node.data);
    // Text that was taken out and put back is the same to a visitor.
    if (!text || gone.has(text) || !node.isConnected || (config.visible && !parentOf(node)?.checkVisibility())) continue;
    const around = [];
    for (let at = parentOf(node); at; at = parentOf(at)) around.push(at);
    appeared.push({ text, node, around, at: clock.now - windowStart });
  }
}

/** @param {Animation} animation @returns {Record<string, string>} what it does, in the same words for CSS and for script */
function describeAnimation(animation) {
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const { duration, delay, endDelay, iterations, direction, fill, easing } = effect.getComputedTiming();
  const frames = effect.getKeyframes();
  const properties = (/** @type {ComputedKeyframe} */ frame) => Object.keys(frame).filter(key => !/^(offset|computedOffset|easing|composite)$/.test(key)).sort();
  // CSS keeps the easing on each keyframe, and script usually on the effect.
  const curves = frames.filter(frame => frame.computedOffset < 1).map(frame => frame.easing);
  const easings = [...easing === 'linear' ? [] : [easing], ...curves.every(curve => curve === 'linear') ? [] : new Set(curves).size === 1 ? [curves[0]] : curves];
  return {
    keyframes: shorten(withoutOrigin(frames.map(frame => `${Math.round(frame.computedOffset * 1e4) / 100}% {${
      properties(frame).map(key => `${key}: ${frame[key]}`).join('; ')}${frame.composite === 'auto' ? '' : ` (${frame.composite})`}}`).join(' ')), 400),
    timing: `${duration}${typeof duration === 'number' ? ' ms' : ' of a scroll'}, delay ${delay}${endDelay ? ` and ${endDelay}` : ''}, ${iterations} times, ${direction}, fill ${fill}`,
    easing: shorten(easings.join(', ') || 'linear', 400),
    pseudo: effect.pseudoElement ?? '',
  };
}

/** @param {Animation} animation */
function noteAnimation(animation) {
  const target = /** @type {KeyframeEffect | null} */ (animation.effect)?.target;
  if (target) historyOf(target).animations.set(animation, describeAnimation(animation));
}
animationWatchers.push(noteAnimation);

/** @param {History} history @returns {Record<string, string>} */
function motionOf({ series, animations, changedAt }) {
  /** @type {Record<string, string>} */
  const motion = {};
  for (const [key, { count, hash, samples, last, at }] of series) {
    if (config.visible && key.startsWith('@') && !/^@(transform|d|points|c?[xy][12]?|r|hidden)$/.test(key)) continue;
    if (count === 1) changedAt = Math.max(changedAt, at);
    else motion[`path of ${key}`] = `${[...new Set([...samples, last])].join(' → ')} (${count} changes, #${hash})`;
  }
  if (changedAt && !config.visible) motion['time of change'] = `${changedAt} ms`;
  const described = [...animations].map(([animation, { pseudo, ...parts }]) => {
    const { progress, currentIteration } = animation.effect?.getComputedTiming() ?? {};
    const state = liveAnimations.has(animation) ? animation.playState : 'finished';
    const moving = state !== 'finished' && (config.virtual || state === 'paused');
    return { pseudo, parts: { ...parts, progress: moving ? `${state} at ${((currentIteration ?? 0) + (progress ?? 0)).toFixed(3)}` : state } };
  });
  const order = (/** @type {typeof described[0]} */ { pseudo, parts }) => pseudo + Object.values(parts).join();
  described.sort((a, b) => (order(a) < order(b) ? -1 : 1));
  described.slice(0, MAX_LISTED).forEach(({ pseudo, parts }, i) => {
    for (const [name, value] of Object.entries(parts)) motion[`${pseudo && `${pseudo} `}animation ${i ? `${i + 1} ` : ''}${name}`] = value;
  });
  if (described.length > MAX_LISTED) motion['further animations'] = `${described.length - MAX_LISTED}, #${hashText(described.slice(MAX_LISTED).map(order).join())}`;
  return motion;
}

/** Ends the stretch between two checkpoints. @returns {Map<Node, {motion: Record<string, string>, passingText: string}>} */
export function takeHistories() {
  commitChanges();
  for (const animation of liveAnimations.keys()) if (animation.playState !== 'finished') noteAnimation(animation);
  /** @type {Map<Node, string>} */
  const texts = new Map();
  for (const { text, node, around, at } of appeared) {
    const survivor = around.find(element => element.isConnected) ?? document;
    const stays = node.isConnected && collapse(node.textContent ?? '') === text;
    if (!stays && !texts.has(survivor)) texts.set(survivor, collapse(textNodesIn(survivor).map(other => other.data).join('\0')));
    if (stays || texts.get(survivor)?.split('\0').some(other => other.trim() === text)) historyOf(survivor).changedAt = at;
    else historyOf(config.visible ? document : survivor).passingText.push(text);
  }
  const taken = new Map();
  for (const [node, history] of histories) {
    const all = history.passingText;
    const more = all.length > MAX_LISTED ? ` … (${all.length} in all, #${hashText(all.join('\n'))})` : '';
    taken.set(node, { motion: motionOf(history), passingText: shorten(all.slice(0, MAX_LISTED).join(' → '), 600) + more });
  }
  [histories, appeared, windowStart] = [new Map(), [], clock.now];
  return taken;
}
