// What moves by means that have no mechanism of their own.
import { allRoots, now } from './lent.js';
import { mutationWatchers } from './causes.js';
import { logUnexplained } from './records.js';
import { MAX_GAP_MS, lastWrites } from './writes.js';

const MIN_RESTLESS_CHANGES = 8;
/** @type {WeakMap<Node, Map<string, {last: number, count: number}>>} */
const restless = new WeakMap();

/** @param {MutationRecord} record */
function noteRestless({ type, target, attributeName }) {
  const element = type === 'characterData' ? target.parentNode : target;
  if (!(element instanceof Element) || (attributeName && attributeName !== 'class' && lastWrites.get(element) === now())) return;
  const what = attributeName ? `${attributeName} attribute` : 'content', all = restless.get(element) ?? new Map();
  const changes = all.get(what) ?? { last: -Infinity, count: 0 };
  restless.set(element, all.set(what, changes));
  if (changes.last === now()) return;
  changes.count = now() - changes.last <= MAX_GAP_MS ? changes.count + 1 : 1;
  changes.last = now();
  if (changes.count === MIN_RESTLESS_CHANGES) logUnexplained(element, `a script changes its ${what} frame by frame`);
}

export function surveyLeftovers() {
  for (const element of allRoots().flatMap(root => [...root.querySelectorAll('video, marquee')])) {
    if (!(element instanceof HTMLVideoElement)) logUnexplained(element, 'the browser scrolls a marquee by itself');
    else if (!element.paused) logUnexplained(element, 'it plays a video');
  }
}

export function installLeftovers() {
  mutationWatchers.push(noteRestless);
}
