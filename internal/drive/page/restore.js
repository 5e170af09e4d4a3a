// Puts a saved sign-in's local storage and IndexedDB in place, before any of the page's own code.
import { apply, listen, realm } from './base.js';

/**
 * @typedef {{name: string, keyPath?: string, keyPathArray?: string[]}} SavedKeyed
 * @typedef {{key?: unknown, keyEncoded?: unknown, value?: unknown, valueEncoded?: unknown}} SavedRecord
 * @typedef {SavedKeyed & {autoIncrement: boolean, records: SavedRecord[] | null, indexes: (SavedKeyed & IDBIndexParameters)[] | null}} SavedStore
 * @typedef {{name: string, version: number, stores: SavedStore[] | null}} SavedDatabase
 * @typedef {{origin: string, localStorage: {name: string, value: string}[] | null, indexedDB?: SavedDatabase[]}} SavedOrigin
 */

/** What is restored must not count as written by the page. */
const realPut = realm.IDBObjectStore?.prototype.put;
const SAVED_CONSTANTS = { undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0 };
const SAVED_ARRAYS = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
  f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};

/** Reads Playwright's encoding. @param {any} saved @param {Map<number, object>} [made] the objects so far, by id @returns {any} */
function revive(saved, made = new Map()) {
  if (typeof saved !== 'object' || !saved) return saved;
  const bytesOf = (/** @type {string} */ base64) => Uint8Array.from(atob(base64), c => c.charCodeAt(0)).buffer;
  if ('ref' in saved) return made.get(saved.ref);
  if ('v' in saved) return SAVED_CONSTANTS[/** @type {keyof typeof SAVED_CONSTANTS} */ (saved.v)];
  if ('d' in saved) return new Date(saved.d);
  if ('bi' in saved) return BigInt(saved.bi);
  if ('r' in saved) return new RegExp(saved.r.p, saved.r.f);
  if ('e' in saved) return Object.assign(new Error(saved.e.m), { name: saved.e.n });
  if ('ab' in saved) return bytesOf(saved.ab.b);
  if ('ta' in saved) return new SAVED_ARRAYS[/** @type {keyof typeof SAVED_ARRAYS} */ (saved.ta.k)](bytesOf(saved.ta.b));
  /** @type {any} */
  const group = 'a' in saved ? [] : {};
  made.set(saved.id, group);
  for (const item of saved.a ?? []) group.push(revive(item, made));
  for (const { k, v } of saved.o ?? []) if (k !== '__proto__') group[k] = revive(v, made);
  return group;
}

/** The page's own opening waits behind this one, which does all its work in the upgrade. @param {SavedDatabase} saved */
function restoreDatabase({ name, version, stores }) {
  const opening = indexedDB.open(name, version);
  listen(opening, 'upgradeneeded', () => {
    for (const { name, keyPath, keyPathArray, autoIncrement, indexes, records } of stores ?? []) {
      const store = opening.result.createObjectStore(name, { keyPath: keyPathArray ?? keyPath, autoIncrement });
      for (const index of indexes ?? []) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
      for (const record of records ?? []) {
        const key = store.keyPath === null ? record.key ?? revive(record.keyEncoded) : undefined;
        apply(realPut, store, ['value' in record ? record.value : revive(record.valueEncoded), key]);
      }
    }
  });
  listen(opening, 'success', () => opening.result.close());
  // An earlier document has moved the database on to a later version.
  listen(opening, 'error', event => event.preventDefault());
}

/** @param {SavedOrigin[] | null} saved */
export function restoreStorage(saved) {
  const own = saved?.find(({ origin }) => origin === realm.origin);
  if (own?.localStorage && !localStorage.length) for (const { name, value } of own.localStorage) localStorage.setItem(name, value);
  own?.indexedDB?.forEach(restoreDatabase);
}
