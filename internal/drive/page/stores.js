// What a page keeps: local and session storage, cookies, IndexedDB, caches, service workers and its history.
import { apply, hashText, hook, hookProperty, inWindow, listen, realm } from './base.js';
import { changesOf, dataText, dropState, noteState } from './notes.js';

/** @typedef {import('./notes.js').Note} Note */

const { getItem: realGetItem, key: realKey } = realm.Storage?.prototype ?? {};
/** The hashes of the cookies and records that this document has written. @type {Map<string, string>} */
const writtenHashes = new Map();

/** @param {string} id @param {Note} note */
function noteWritten(id, note) {
  writtenHashes.set(id, hashText(note.value));
  noteState(id, note);
}

/** @param {string} id */
function dropWritten(id) {
  writtenHashes.delete(id);
  if (id.endsWith('\n')) for (const known of writtenHashes.keys()) if (known.startsWith(id)) writtenHashes.delete(known);
  dropState(id);
}

/** Storage is read and not hooked, because an assignment to one of its keys calls nothing. @returns {Map<string, Note>} */
function storedItems() {
  const items = new Map();
  for (const area of ['localStorage', 'sessionStorage']) {
    try {
      const storage = realm[area];
      for (let i = 0, key; (key = apply(realKey, storage, [i])) !== null; i++) {
        items.set(`${area} ${key}`, { kind: 'storage', target: `${area} ${key}`, value: apply(realGetItem, storage, [key]), form: 'text' });
      }
    } catch {
      // A sandboxed document has none.
    }
  }
  return items;
}

/** @returns {string} one hash of local and session storage, and of the cookies and IndexedDB records that this document wrote */
export function storedHash() {
  const items = [...storedItems()].map(([id, { value }]) => `${id} ${hashText(value)}`);
  return hashText([...items, ...[...writtenHashes].map(entry => entry.join(' '))].sort().join('\n'));
}

/** The browser forgets old entries at a moment of its own choosing. */
const MAX_ENTRIES = 40;

/** @returns {unknown} the history's state without what routers keep there for themselves */
function ownHistoryState() {
  const { state } = history;
  if (Object.prototype.toString.call(state) !== '[object Object]') return state;
  const isRouters = ['usr', 'idx', '__N', '__TSR_index'].some(name => name in state);
  const own = Object.entries(state).filter(([name]) => !/^(__|sveltekit:)/.test(name) && !(isRouters && name === 'key'));
  return own.length ? Object.fromEntries(own) : null;
}

/** @returns {Map<string, Note>} */
function historyItems() {
  // Unlike history.length, these owe nothing to another process.
  const length = realm.navigation?.entries().length ?? 0, position = (realm.navigation?.currentEntry?.index ?? 0) + 1;
  const values = {
    entries: length > MAX_ENTRIES ? 'many' : `${length}${position < length ? `, at number ${position}` : ''}`,
    state: dataText(ownHistoryState()),
    'state of the entry': dataText(realm.navigation?.currentEntry?.getState() ?? null),
    'scroll restoration': history.scrollRestoration,
  };
  const said = Object.entries(values).filter(([, value]) => value !== 'null');
  return new Map(said.map(([target, value]) => [target, { kind: 'history', target, value, form: 'json' }]));
}

const sendStored = changesOf('stored');

/** Only the top document calls this: its frames of the same origin share its storage. */
export function readStores() {
  sendStored(new Map([...storedItems(), ...historyItems()]));
}

/** @param {string} line as in a Set-Cookie header */
function noteCookie(line) {
  const [pair] = line.split(';');
  writtenHashes.set(`cookie ${pair.split('=')[0].trim()}`, hashText(pair));
  noteState('cookie', { kind: 'cookie', target: '', value: line, form: 'cookie', address: inWindow ? document.baseURI : location.href, nowMs: Date.now() });
}

/** Notes what a call did once it has succeeded. @param {any} owner @param {string} name @param {(self: any, args: any[], result: any) => void} note */
function afterSuccess(owner, name, note) {
  hook(owner, name, (original, self, args) => apply(original, self, args).then((/** @type {unknown} */ result) => {
    note(self, args, result);
    return result;
  }));
}

function watchCookies() {
  hookProperty(realm.Document?.prototype, 'cookie', {
    set(original, self, [value]) {
      const line = `${value}`;
      apply(original, self, [line]);
      noteCookie(line);
    },
  });
  for (const method of ['set', 'delete']) {
    afterSuccess(realm.CookieStore?.prototype, method, (_store, [first, second]) => {
      const { name, value = '', path = '/', domain, expires, sameSite = 'strict' } = typeof first === 'object' ? first : /** @type {any} */ ({ name: first, value: second });
      const lifetime = method === 'delete' ? 'max-age=0' : expires ? `expires=${new Date(expires).toUTCString()}` : '';
      noteCookie(`${name}=${value}; path=${path}; secure; samesite=${sameSite}; ${domain ? `domain=${domain}; ` : ''}${lifetime}`);
    });
  }
}

/** The keys that were written here, by store, for a deletion by range. @type {Map<string, Map<string, IDBValidKey>>} */
const writtenKeys = new Map();

/** @param {IDBObjectStore} store @returns {string} */
const storeId = store => `IndexedDB\n${store.transaction.db.name}\n${store.name}\n`;

/** @param {IDBObjectStore} store @param {IDBValidKey} key @param {string} [value] none for a deletion */
function noteRecord(store, key, value) {
  const id = storeId(store), keyText = dataText(key), keys = writtenKeys.get(id) ?? new Map();
  writtenKeys.set(id, keys.set(keyText, key));
  const target = `IndexedDB ${store.transaction.db.name}/${store.name}/${typeof key === 'string' ? key : keyText}`;
  if (value === undefined) dropWritten(id + keyText);
  else noteWritten(id + keyText, { kind: 'storage', target, value, form: 'json' });
}

/** @param {IDBObjectStore} store @param {any} query a key or a range */
function noteDeletion(store, query) {
  const keys = query instanceof IDBKeyRange ? [...writtenKeys.get(storeId(store))?.values() ?? []].filter(key => query.includes(key)) : [query];
  for (const key of keys) noteRecord(store, key);
}

function watchIndexedDb() {
  /** A write counts once its transaction is complete. @param {any} owner @param {string} name @param {(self: any, args: any[]) => (result: any) => void} prepare */
  const onCommit = (owner, name, prepare) => hook(owner.prototype, name, (original, self, args) => {
    const request = apply(original, self, args), note = prepare(self, args);
    listen(request.transaction, 'complete', () => request.error || note(request.result));
    return request;
  });
  const storeOf = (/** @type {any} */ cursor) => cursor.source.objectStore ?? cursor.source;
  for (const name of ['add', 'put']) {
    onCommit(IDBObjectStore, name, (store, [value]) => {
      const text = dataText(value);
      return key => noteRecord(store, key, text);
    });
  }
  onCommit(IDBObjectStore, 'delete', (store, [query]) => () => noteDeletion(store, query));
  onCommit(IDBObjectStore, 'clear', store => () => dropWritten(storeId(store)));
  onCommit(IDBCursor, 'update', (cursor, [value]) => {
    const text = dataText(value);
    return key => noteRecord(storeOf(cursor), key, text);
  });
  onCommit(IDBCursor, 'delete', cursor => {
    const key = cursor.primaryKey;
    return () => noteRecord(storeOf(cursor), key);
  });
  hook(IDBDatabase.prototype, 'deleteObjectStore', (original, database, args) => {
    apply(original, database, args);
    dropWritten(`IndexedDB\n${database.name}\n${args[0]}\n`);
  });
  hook(IDBFactory.prototype, 'deleteDatabase', (original, factory, args) => {
    const request = apply(original, factory, args);
    listen(request, 'success', () => dropWritten(`IndexedDB\n${args[0]}\n`));
    return request;
  });
}

/** A build renames and splits these files, so they count by their sort. */
const BUILT_FILES = Object.entries({ scripts: /\.(m?js|wasm|map)$/, 'style sheets': /\.css$/, fonts: /\.(woff2?|[ot]tf)$/, pictures: /\.(png|jpe?g|gif|webp|avif|svg|ico)$/ });

function watchCaches() {
  // A cache's name mostly holds the build's version, so it only tells caches apart.
  /** @type {WeakMap<Cache, string>} */
  const names = new WeakMap();
  const urlOf = (/** @type {any} */ request) => new URL(request?.url ?? request, inWindow ? document.baseURI : location.href);
  const entryId = (/** @type {Cache} */ cache, /** @type {unknown} */ request) => `cache\n${names.get(cache)}\n${urlOf(request)}`;
  /** @param {Cache} cache @param {unknown} request @param {string} [content] */
  function noteCached(cache, request, content) {
    const url = urlOf(request), sort = BUILT_FILES.find(([, ending]) => ending.test(url.pathname))?.[0];
    url.searchParams.delete('__WB_REVISION__');
    noteState(entryId(cache, request), { kind: 'storage', target: `cache ${sort ?? url}`, value: sort || !content ? 'kept' : content, form: 'text' });
  }
  afterSuccess(realm.CacheStorage?.prototype, 'open', (_caches, [name], cache) => names.set(cache, name));
  afterSuccess(realm.CacheStorage?.prototype, 'delete', (_caches, [name]) => dropState(`cache\n${name}\n`));
  afterSuccess(realm.Cache?.prototype, 'add', (cache, [request]) => noteCached(cache, request));
  afterSuccess(realm.Cache?.prototype, 'addAll', (cache, [requests]) => [...requests].forEach(request => noteCached(cache, request)));
  afterSuccess(realm.Cache?.prototype, 'delete', (cache, [request]) => dropState(entryId(cache, request)));
  hook(realm.Cache?.prototype, 'put', async (original, cache, [request, response]) => {
    // Data that the page made up was seen nowhere else.
    const isMadeUp = response?.type === 'default' && !response.bodyUsed && /json|text\/plain/.test(response.headers.get('content-type'));
    const copy = isMadeUp ? response.clone() : undefined;
    await apply(original, cache, [request, response]);
    noteCached(cache, request, await copy?.text());
  });
  afterSuccess(realm.ServiceWorkerContainer?.prototype, 'register', (_container, _args, { scope }) =>
    noteState(`worker ${scope}`, { kind: 'storage', target: `service worker for ${scope}`, value: 'registered' }));
  afterSuccess(realm.ServiceWorkerRegistration?.prototype, 'unregister', ({ scope }) => dropState(`worker ${scope}`));
}

export function watchStores() {
  watchCookies();
  watchIndexedDb();
  watchCaches();
}
