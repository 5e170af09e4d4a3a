// Telling the driver what leaves no mark in the tree. Notes go out at once, so none is lost when a document or a worker ends.
import { config, hashText, inWindow, realStringify, realm, tellDriver } from './base.js';

/**
 * The Go type is facts.Note.
 * @typedef {object} Note
 * @property {string} kind
 * @property {string} target
 * @property {string} [property]
 * @property {string} value
 * @property {'text' | 'json' | 'cookie' | 'policy' | 'file' | 'manifest' | 'played'} [form] how the driver is to read the value
 * @property {string} [address] the document's, for a cookie
 * @property {number} [nowMs] the page's date, for a cookie
 */

/** Longer values are hashed here. Shorter ones may hold a secret, which has to be replaced first. */
export const MAX_NOTE = 1 << 20;

/** What other sites' frames and workers do is not the app's doing. */
export const isOwnRealm = inWindow && realm.top === realm || /^(about|data):/.test(location.href) && realm.origin === 'null'
  || [realm.origin, location.origin].some(origin => origin === config.origin || origin === [...location.ancestorOrigins ?? []].at(-1));

/** @param {Note} note @param {string} id */
function sendNote(note, id) {
  const value = note.value.length > MAX_NOTE ? `${note.value.length} characters, #${hashText(note.value)}` : note.value;
  if (isOwnRealm) tellDriver('fact', realStringify({ ...note, value, id }));
}

/** Notes what counts at the next checkpoint only. @param {Note} note */
export const noteOnce = note => sendNote(note, '');

/** Notes what holds until it is replaced or dropped. @param {string} id @param {Note} note */
export const noteState = (id, note) => sendNote(note, id);

/** @param {string} id one that ends in a line break stands for all that begin with it */
export function dropState(id) {
  if (isOwnRealm) tellDriver('fact', realStringify({ id, drop: true }));
}

/** @param {string} group @returns {(current: Map<string, Note>) => void} sends what has changed since its last call */
export function changesOf(group) {
  /** @type {Map<string, Note> | undefined} */
  let sent;
  return current => {
    // What the driver has is an earlier document's.
    if (!sent) dropState(`${group}\n`);
    for (const id of sent?.keys() ?? []) if (!current.has(id)) dropState(`${group}\n${id}.`);
    for (const [id, note] of current) if (sent?.get(id)?.value !== note.value) noteState(`${group}\n${id}.`, note);
    sent = current;
  };
}

/** @param {Uint8Array} bytes @returns {string} */
export function describeBytes(bytes) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  return `${bytes.length} bytes, #${(hash >>> 0).toString(16)}`;
}

/**
 * Writes whatever can be stored or posted as JSON. It runs none of the page's getters or toJSON methods.
 * @param {any} value @param {object[]} [around] @returns {string}
 */
export function dataText(value, around = []) {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null || Number.isFinite(value)) return realStringify(value);
  if (typeof value !== 'object') return realStringify(`(${typeof value === 'function' ? 'function' : String(value)})`);
  if (around.includes(value) || around.length > 32) return '"(circular)"';
  const inner = (/** @type {unknown} */ part) => dataText(part, [...around, value]);
  const type = Object.prototype.toString.call(value).slice(8, -1);
  if (Array.isArray(value)) return `[${Array.from(value, inner).join()}]`;
  if (type === 'Map' || type === 'Set') return `{"${type}":${inner([...value])}}`;
  if (type === 'Date') return realStringify(`(Date ${value.getTime()})`);
  if (type === 'RegExp' || type === 'Error' || type === 'URL') return realStringify(String(value));
  if (type === 'Blob' || type === 'File') return realStringify(`(${value.name ?? 'Blob'}, ${value.type}, ${value.size} bytes)`);
  if (type === 'ArrayBuffer') return realStringify(`(${describeBytes(new Uint8Array(value))})`);
  if (ArrayBuffer.isView(value)) return realStringify(`(${describeBytes(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))})`);
  if (type !== 'Object') return realStringify(`(${type})`);
  const fields = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, field]) => field.enumerable && field.value !== undefined);
  return `{${fields.map(([name, field]) => `${realStringify(name)}:${inner(field.value)}`).join()}}`;
}
