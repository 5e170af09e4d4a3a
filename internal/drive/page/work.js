// Work that the browser does on the page's behalf. Page time stands still until it is done.
import { RealPromise, apply, construct, hook, hookConstructor, hookProperty, inWindow, listen, realm, tellDriver } from './base.js';
import { clock } from './time.js';

/** What a piece of work waits for: only the browser, a response's body, a request, or drawn frames. @typedef {'local' | 'body' | 'network' | 'drawn'} WorkKind */
/** @type {Set<{kind: WorkKind}>} */
export const pendingWork = new Set();
export const traffic = {
  /** Counts the response bodies that the page took as streams. */
  bodiesOpened: 0,
};

/** @param {WorkKind} kind @returns {() => void} ends the work */
export function beginWork(kind) {
  const work = { kind };
  pendingWork.add(work);
  clock.wantsDriver = true;
  return () => void pendingWork.delete(work);
}

/** @param {EventTarget} target @param {string[]} types the events, any of which ends the work */
export function workUntil(target, types) {
  const end = beginWork('local');
  for (const type of types) listen(target, type, end, { once: true });
}

const realFinally = Promise.prototype.finally;

/** @param {any} owner @param {string} name a method that returns a promise */
function awaitResults(owner, name) {
  const kind = /^(load|add|addAll|addModule|update|\w+Streaming)$/.test(name) ? 'network' : owner === Response.prototype || name === 'put' ? 'body' : 'local';
  hook(owner, name, (original, self, args) => {
    const result = apply(original, self, args);
    // A new promise is returned, so that a rejection which the page ignores is still reported.
    return result instanceof RealPromise ? apply(realFinally, result, [beginWork(kind)]) : result;
  });
}

/** @type {import('./base.js').Hook} */
function noticed(original, self, args) {
  clock.wantsDriver = true;
  return apply(original, self, args);
}

const BODY_READERS = 'arrayBuffer blob bytes formData json text';
const PROMISED = {
  Response: BODY_READERS,
  Request: BODY_READERS,
  Blob: 'arrayBuffer bytes text',
  Cache: 'add addAll delete keys match matchAll put',
  CacheStorage: 'delete has keys match open',
  SubtleCrypto: 'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey',
  FontFace: 'load',
  FontFaceSet: 'load',
  BaseAudioContext: 'decodeAudioData',
  OfflineAudioContext: 'startRendering',
  OffscreenCanvas: 'convertToBlob',
  IDBFactory: 'databases',
  StorageManager: 'estimate getDirectory persist persisted',
  Permissions: 'query',
  CookieStore: 'delete get getAll set',
  NavigatorUAData: 'getHighEntropyValues',
  MediaCapabilities: 'decodingInfo',
  GPU: 'requestAdapter',
  Worklet: 'addModule',
  Clients: 'claim get matchAll',
  ServiceWorkerContainer: 'getRegistration getRegistrations',
  ServiceWorkerRegistration: 'unregister update',
};

export function installWork() {
  for (const [kind, names] of Object.entries(PROMISED)) {
    for (const name of names.split(' ')) awaitResults(realm[kind]?.prototype, name);
  }
  for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']) awaitResults(WebAssembly, name);
  awaitResults(realm, 'createImageBitmap');
  // Its timeout runs on the real clock.
  hook(realm.Atomics, 'waitAsync', (original, self, args) => (tellDriver('withheld', ''), apply(original, self, args)));
  installRequests();
  installStorage();
  if (inWindow) installDocumentWork();
}

/** Tells the driver of requests that block this thread, which it must therefore not hold. @param {unknown[]} urls */
function announceBlocking(urls) {
  for (const url of urls) tellDriver('blocking', URL.parse(String(url), inWindow ? document.baseURI : location.href)?.href ?? '');
}

function installRequests() {
  hook(realm, 'fetch', noticed);
  hook(realm.WebSocket?.prototype, 'send', noticed);
  hook(realm.WebSocket?.prototype, 'close', (original, socket, args) => {
    if (socket.readyState === WebSocket.OPEN) workUntil(socket, ['close']);
    return apply(original, socket, args);
  });
  hookConstructor('WebSocket', (original, args, newTarget) => {
    clock.wantsDriver = true;
    return construct(original, args, newTarget);
  });
  hookProperty(Response.prototype, 'body', {
    get(original, self) {
      traffic.bodiesOpened++;
      return apply(original, self, []);
    },
  });
  hook(realm, 'importScripts', (original, self, urls) => {
    announceBlocking(urls);
    return apply(original, self, urls);
  });
  /** @type {WeakMap<XMLHttpRequest, unknown[]>} */
  const blocking = new WeakMap();
  hook(realm.XMLHttpRequest?.prototype, 'open', (original, request, args) => {
    blocking.set(request, args.length > 2 && !args[2] ? [args[1]] : []);
    return apply(original, request, args);
  });
  hook(realm.XMLHttpRequest?.prototype, 'send', (original, request, args) => {
    announceBlocking(blocking.get(request) ?? []);
    return noticed(original, request, args);
  });
}

function installStorage() {
  /** @param {any} owner @param {string} name @param {string[]} ends @param {boolean} [onSelf] */
  const untilEvent = (owner, name, ends, onSelf) => hook(owner, name, (original, self, args) => {
    const result = apply(original, self, args);
    workUntil(onSelf ? self : result, ends);
    return result;
  });
  for (const name of ['open', 'deleteDatabase']) untilEvent(IDBFactory.prototype, name, ['success', 'error', 'blocked']);
  untilEvent(IDBDatabase.prototype, 'transaction', ['complete', 'abort']);
  for (const form of ['ArrayBuffer', 'BinaryString', 'DataURL', 'Text']) untilEvent(FileReader.prototype, `readAs${form}`, ['loadend'], true);
}

/** Whether the page has waited for a picture to be decoded. */
export const decoding = { asked: false };

function installDocumentWork() {
  hookProperty(HTMLImageElement.prototype, 'src', { set: noticed });
  // The real decode waits for a drawn frame, which may never come.
  hook(HTMLImageElement.prototype, 'decode', async (_original, image) => {
    decoding.asked = true;
    await undefined;
    if (!image.complete) await new RealPromise(settled => ['load', 'error'].forEach(type => listen(image, type, settled, { once: true })));
    if (!image.naturalWidth && !/\.svg|^data:image\/svg/.test(image.currentSrc)) throw new DOMException('The source image cannot be decoded.', 'EncodingError');
  });
  // The real toBlob waits for an idle period between frames.
  hook(HTMLCanvasElement.prototype, 'toBlob', (_original, canvas, [callback, type, quality]) => {
    const [, mime, data] = /^data:([^;,]*)(?:;base64)?,(.*)/.exec(canvas.toDataURL(type, quality)) ?? [];
    setTimeout(callback, 0, data ? new Blob([Uint8Array.from(atob(data), c => c.charCodeAt(0))], { type: mime }) : null);
  });
  hook(Document.prototype, 'startViewTransition', (original, self, args) => {
    const transition = apply(original, self, args);
    const end = beginWork('drawn');
    transition.ready.then(end, end);
    return transition;
  });
  for (const name of ['back', 'forward', 'go']) {
    hook(History.prototype, name, (original, self, args) => {
      if (realm.navigation?.canGoBack || realm.navigation?.canGoForward) workUntil(realm, ['popstate', 'pagehide']);
      else if (name === 'back' || args[0] < 0) return undefined; // The blank page before this one is ours.
      return apply(original, self, args);
    });
  }
  hook(realm.ServiceWorkerContainer?.prototype, 'register', (original, self, args) => {
    const end = beginWork('network');
    const registering = apply(original, self, args);
    registering.then((/** @type {ServiceWorkerRegistration} */ { installing, waiting, active }) => {
      const worker = installing ?? waiting ?? active;
      const check = () => (!worker || /^(activated|redundant)$/.test(worker.state) || (active && worker.state === 'installed')) && end();
      if (worker) listen(worker, 'statechange', check);
      check();
    }, end);
    return registering.then();
  });
}
