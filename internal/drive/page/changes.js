// What happened to each element between two checkpoints: script-driven motion, passing text and short animations.
import { collapse, config, hashText, shorten } from './base.js';
import { animationWatchers, liveAnimations } from './animations.js';
import { clock } from './time.js';
import { UNREAD, allRoots, lineage, parentOf, rootWatchers, withoutOrigin } from './tree.js';

const MAX_SAMPLES = 24, MAX_LISTED = 8, MAX_HIDDEN = 300;
const LOADERS = 'script, link, img, iframe, video, audio, source, object, embed';

/** A run of values, kept as a hash and a thinned sample. @typedef {{count: number, hash: string, stride: number, samples: string[], last: string, at: number}} Series */
/** @typedef {{series: Map<string, Series>, animations: Map<Animation, Record<string, string>>, passingText: string[], changedAt: number, passedAt: number}} History */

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
/** @typedef {{text: string, node: Node, around: Node[], at: number}} Appearance */
/** Text that came into the document, and text that came into sight. @type {Appearance[][]} */
let [added, shown] = [[], []];
/** Elements that were hidden at the last snapshot, whose text may show before the next one. @type {Set<Element>} */
const hiddenElements = new Set();
let windowStart = 0;
/** @type {MutationObserver | undefined} */
let observer;

/** @param {Node} node @returns {History} */
function historyOf(node) {
  let history = histories.get(node);
  if (!history) histories.set(node, history = { series: new Map(), animations: new Map(), passingText: [], changedAt: 0, passedAt: 0 });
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

/** @param {Element} element */
export function watchHidden(element) {
  if (hiddenElements.size < MAX_HIDDEN && element.textContent.trim()) hiddenElements.add(element);
}

/** @param {Element | null} element @param {boolean} [opaque] whether to ask for some opacity too @returns {boolean} */
function isSeen(element, opaque = true) {
  let box = element;
  while (box && !box.checkVisibility() && getComputedStyle(box).display === 'contents') box = parentOf(box);
  return Boolean(box?.checkVisibility({ visibilityProperty: true, opacityProperty: opaque }));
}

/** @param {Text} node @param {boolean} isNew @param {boolean} [opaque] */
function noteText(node, isNew, opaque) {
  const text = collapse(node.data), parent = parentOf(node);
  if (!text || !node.isConnected) return;
  const appearance = { text, node, around: lineage(parent), at: clock.now - windowStart };
  if (isNew) added.push(appearance);
  if (isSeen(parent, opaque)) shown.push(appearance);
  else if (parent) watchHidden(parent);
}

/** @param {Element} [fading] an element whose opacity is animated, which may rise and fall between two looks */
function noteRevealed(fading) {
  const revealed = [...fading ? [fading] : hiddenElements].filter(element => hiddenElements.has(element) && isSeen(element, !fading));
  for (const element of revealed) hiddenElements.delete(element);
  for (const node of new Set(revealed.flatMap(textNodesIn))) noteText(node, false, !fading);
}

/** Records the state that this instant ends in. What a script changed and changed back was never shown. */
export function commitChanges() {
  if (observer) note(observer.takeRecords());
  if (hiddenElements.size && config.virtual && (uncommitted.length || liveAnimations.size)) noteRevealed();
  if (!uncommitted.length) return;
  /** @type {Map<Node, Set<string | null>>} */
  const done = new Map();
  const gone = new Set(), fresh = new Set();
  /** How many children each element has gained or lost. @type {Map<Node, number>} */
  const growth = new Map();
  for (const { type, target, attributeName, oldValue, addedNodes, removedNodes } of uncommitted) {
    if (type === 'childList') {
      for (const node of removedNodes) for (const text of textNodesIn(node)) if (!fresh.has(text)) gone.add(collapse(text.data));
      for (const node of addedNodes) for (const text of textNodesIn(node)) fresh.add(text);
      growth.set(target, (growth.get(target) ?? 0) + countContent(addedNodes) - countContent(removedNodes));
      continue;
    }
    const names = done.get(target) ?? new Set();
    if (names.has(attributeName)) continue;
    done.set(target, names.add(attributeName));
    if (attributeName) commitAttribute(/** @type {Element} */ (target), attributeName, oldValue);
    else for (const text of textNodesIn(target)) gone.add(fresh.has(text) ? '' : collapse(oldValue ?? '')), fresh.add(text);
  }
  uncommitted = [];
  // Text that was taken out and put back is the same to a visitor.
  for (const node of fresh) if (!gone.has(collapse(node.data))) noteText(node, true);
  for (const [parent, change] of growth) if (change) historyOf(parent).changedAt = clock.now - windowStart;
}

/** @param {NodeList} nodes @returns {number} how many are neither code nor blank */
function countContent(nodes) {
  return [...nodes].filter(node => (node instanceof Element ? !UNREAD.has(node.localName) : node instanceof Text && node.data.trim())).length;
}

const NAMED_CURVES = new Map(Object.entries({
  'cubic-bezier(0.25, 0.1, 0.25, 1)': 'ease', 'cubic-bezier(0.42, 0, 1, 1)': 'ease-in', 'cubic-bezier(0, 0, 0.58, 1)': 'ease-out',
  'cubic-bezier(0.42, 0, 0.58, 1)': 'ease-in-out', 'cubic-bezier(0, 0, 1, 1)': 'linear',
}));

/** Minifiers shorten transforms. A matrix would do for one frame, but loses a full turn. @param {string} transform @returns {string} one spelling of it */
function spellTransform(transform) {
  return transform.replace(/rotateZ\(/g, 'rotate(').replace(/(translate|scale)(X|Y|3d)?\(([^()]*)\)/g, (whole, name, axis, list) => {
    const none = name === 'scale' ? '1' : '0px';
    const [first, second, third] = list.split(/, */).map((/** @type {string} */ value) => (/^0%?$/.test(value) && name !== 'scale' ? none : value));
    if (third && third !== none) return whole;
    return `${name}(${axis === 'Y' ? none : first}, ${axis === 'Y' ? first : second ?? (name === 'scale' && !axis ? first : none)})`;
  });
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
      properties(frame).map(key => `${key}: ${key === 'transform' ? spellTransform(String(frame[key])) : frame[key]}`).join('; ')}${frame.composite === 'auto' || frame.composite === effect.composite ? '' : ` (${frame.composite})`}}`).join(' ')), 400),
    timing: `${duration}${typeof duration === 'number' ? ' ms' : ' of a scroll'}, delay ${delay}${endDelay ? ` and ${endDelay}` : ''}, ${iterations} times, ${direction}, fill ${fill}`,
    easing: shorten(easings.map(curve => NAMED_CURVES.get(String(curve)) ?? curve).join(', ') || 'linear', 400),
    pseudo: effect.pseudoElement ?? '',
  };
}

/** @param {Animation} animation */
function noteAnimation(animation) {
  const target = /** @type {KeyframeEffect | null} */ (animation.effect)?.target;
  if (!target) return;
  const described = describeAnimation(animation);
  historyOf(target).animations.set(animation, described);
  if (described.keyframes.includes('opacity') && animation.playState === 'running') noteRevealed(target);
}
animationWatchers.push(noteAnimation);

/** @param {History} history @returns {Record<string, string>} */
function motionOf({ series, animations, changedAt, passedAt }) {
  /** @type {Record<string, string>} */
  const motion = {};
  for (const [key, { count, hash, stride, samples, last, at }] of series) {
    if (count === 1) changedAt = Math.max(changedAt, at);
    else motion[`path of ${key}`] = `${[...new Set([...samples, last])].join(' → ')} (${count} changes${stride > 1 ? `, #${hash}` : ''})`;
  }
  if (changedAt) motion['time of change'] = `${changedAt} ms`;
  if (passedAt) motion['time of brief text'] = `${passedAt} ms`;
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

/**
 * Sorts texts into those that are there now and those that came and went.
 * @param {Appearance[]} appearances @param {(node: Node) => boolean} counts whether a text that is there counts as there
 * @param {(appearance: Appearance, survivor: Node, stayed: boolean) => void} take gets each with the nearest element that is left around it
 */
function sortOut(appearances, counts, take) {
  /** @type {Map<Node, Set<string>>} */
  const texts = new Map();
  for (const appearance of appearances) {
    const { text, node, around } = appearance, survivor = around.find(element => element.isConnected) ?? document;
    const stays = node.isConnected && collapse(node.textContent ?? '') === text && counts(node);
    if (!stays && !texts.has(survivor)) texts.set(survivor, new Set(textNodesIn(survivor).filter(counts).map(other => collapse(other.data))));
    take(appearance, survivor, stays || Boolean(texts.get(survivor)?.has(text)));
  }
}

/** @param {string[]} all @returns {string} */
function listTexts(all) {
  const more = all.length > MAX_LISTED ? ` … (${all.length} in all, #${hashText(all.join('\n'))})` : '';
  return shorten(all.slice(0, MAX_LISTED).join(' → '), 600) + more;
}

/** @typedef {Map<Node, {motion: Record<string, string>, passingText: string, changedAt: number}>} Histories */

/** Ends the stretch between two checkpoints. @returns {{histories: Histories, glimpsed: Record<string, string>}} glimpsed is the text that was only briefly in sight */
export function takeHistories() {
  commitChanges();
  for (const animation of liveAnimations.keys()) if (animation.playState !== 'finished') noteAnimation(animation);
  sortOut(added, () => true, ({ text, at }, survivor, stayed) => {
    const history = historyOf(survivor);
    if (stayed) history.changedAt = Math.max(history.changedAt, at);
    else if (history.passingText.push(text) === 1) history.passedAt = at;
  });
  /** @type {Appearance[]} */
  const brief = [];
  sortOut(shown, node => isSeen(parentOf(node)), (appearance, _survivor, stayed) => {
    if (stayed) historyOf(appearance.node).changedAt = appearance.at;
    else brief.push(appearance);
  });
  /** @type {Histories} */
  const taken = new Map();
  for (const [node, history] of histories) taken.set(node, { motion: motionOf(history), changedAt: history.changedAt, passingText: listTexts(history.passingText) });
  [histories, added, shown, windowStart] = [new Map(), [], [], clock.now];
  hiddenElements.clear();
  return { histories: taken, glimpsed: { 'brief text': listTexts(brief.map(({ text }) => text)), 'time of brief text': brief[0]?.at ? `${brief[0].at} ms` : '' } };
}
