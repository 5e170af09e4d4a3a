// The log of what was observed, and its caps.
import { now } from './lent.js';
import { componentsOf, handoffsOf } from './handoffs.js';
import { nameOf, shownBox } from './naming.js';

/**
 * One observation. See Record in observe.go for the fields.
 * @typedef {{id: number, kind: string, at: number, runs: number, [field: string]: any}} Observation
 * @typedef {{record: Observation, subject: unknown, refresh?: () => void, sent: string, boxed: boolean}} LogEntry
 */

/** @type {Record<string, number>} */
const CAPS = { effect: 2000, listener: 2000, shader: 200, context: 200, text: 2000, unexplained: 200, clue: Infinity };
/** @type {LogEntry[]} */
const logEntries = [];
/** @type {WeakMap<object, Map<string, Observation | undefined>>} */
const bySubject = new WeakMap();
/** @type {Record<string, number>} */
const kept = {};
/** How many of each kind came after its cap. @type {Record<string, number>} */
export const dropped = {};

/**
 * Logs an observation, or counts one more run of it if subject has one under key already.
 * @param {string} kind @param {object} subject @param {string} key @param {() => object} describe
 * @param {(record: Observation) => void} [refresh] brings the record up to date before each report
 * @returns {Observation | undefined} nothing if the cap is reached
 */
export function log(kind, subject, key, describe, refresh) {
  const known = bySubject.get(subject) ?? new Map();
  bySubject.set(subject, known);
  if (known.has(kind + key)) {
    const record = known.get(kind + key);
    if (record) record.runs++;
    return record;
  }
  if ((kept[kind] = (kept[kind] ?? 0) + 1) > CAPS[kind]) {
    dropped[kind] = kept[kind] - CAPS[kind];
    known.set(kind + key, undefined);
    return undefined;
  }
  const isPlaced = subject instanceof Node && subject.isConnected;
  const facts = /** @type {Record<string, unknown>} */ ({ ...isPlaced && kind === 'effect' ? nameOf(subject) : {}, ...describe() });
  if (kind === 'effect' && subject instanceof Element && facts.stack && !facts.library) facts.clues = logClues(subject);
  const record = { id: logEntries.length + 1, kind, at: now(), runs: 1, ...facts };
  known.set(kind + key, record);
  logEntries.push({ record, subject, refresh: refresh && (() => refresh(record)), sent: '', boxed: kind !== 'effect' });
  return record;
}

/** Clues are records of their own, since many effects share them. @param {Element} element @returns {unknown[]} their ids */
function logClues(element) {
  return [
    ...handoffsOf(element).map(([key, stack]) => log('clue', document, key, () => ({ stack }))),
    ...componentsOf(element).map(text => log('clue', document, text, () => ({ text }))),
  ].map(clue => clue?.id);
}

/** @param {(value: unknown) => string} encode @returns {string[]} the records that are new or have changed, encoded */
export function takeRecords(encode) {
  const changed = [];
  for (const entry of logEntries) {
    const { record, subject } = entry;
    if (entry.sent && record.kind !== 'effect' && !entry.refresh) continue;
    entry.refresh?.();
    if (!record.target) Object.assign(record, nameOf(subject));
    const box = !entry.boxed && subject instanceof Element ? shownBox(subject) : undefined;
    const text = encode(record);
    if (box) changed.push(encode({ ...record, box }));
    else if (text !== entry.sent) changed.push(text);
    entry.sent = text;
    entry.boxed ||= Boolean(box);
  }
  return changed;
}

/** @param {object} subject @param {string} reason @param {import('./stacks.js').Call[]} [stack] */
export function logUnexplained(subject, reason, stack) {
  return log('unexplained', subject, reason, () => ({ reason, stack }));
}
