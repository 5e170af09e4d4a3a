// What a page asks of the browser, or tells other windows: permissions, notifications, printing, sharing, popups and messages.
import { RealPromise, apply, collapse, config, construct, defineProperty, hook, hookConstructor, listen, realm } from './base.js';
import { blobAt } from './blobs.js';
import { listenedTypes, listenersFor } from './listeners.js';
import { dataText, isOwnRealm, noteOnce } from './notes.js';
import { noteContent } from './outputs.js';

/** @param {string} target @param {unknown} [detail] */
const noteAsked = (target, detail = 'asked') => noteOnce({ kind: 'browser', target, value: dataText(detail), form: 'json' });

/** @param {any[]} args @returns {object} without the addresses of pictures, which a build renames */
const notificationOf = ([title, options]) => ({ ...options, title: String(title), icon: undefined, badge: undefined, image: undefined });
/** @param {any[]} args @returns {unknown} */
const firstArgument = ([first]) => first;

/** Each is an interface, its methods, what they ask for, and the detail that counts. @type {[string, string, string, ((args: any[]) => unknown)?][]} */
const ASKING = [
  ['Geolocation', 'getCurrentPosition watchPosition', 'permission for the location'],
  ['MediaDevices', 'getUserMedia', 'permission to record', ([wanted]) => [wanted?.video && 'camera', wanted?.audio && 'microphone'].filter(Boolean).join(' and ')],
  ['MediaDevices', 'getDisplayMedia', 'permission to record the screen'],
  ['PushManager', 'subscribe', 'permission for push messages'],
  ['StorageManager', 'persist', 'permission for lasting storage'],
  ['Document', 'requestStorageAccess', 'permission for storage in a frame'],
  ['Navigator', 'requestMIDIAccess', 'permission for MIDI'],
  ['Bluetooth', 'requestDevice', 'permission for Bluetooth'],
  ['USB', 'requestDevice', 'permission for USB'],
  ['HID', 'requestDevice', 'permission for HID'],
  ['Serial', 'requestPort', 'permission for a serial port'],
  ['CredentialsContainer', 'create get', 'credentials', ([options]) => Object.keys(options ?? {}).filter(name => name !== 'signal').sort().join(', ')],
  ['PaymentRequest', 'show', 'payment'],
  ['ServiceWorkerRegistration', 'showNotification', 'notification', notificationOf],
  ['SyncManager', 'register', 'background sync', firstArgument],
  ['Navigator', 'vibrate', 'vibration', ([pattern]) => [pattern].flat().join(' ')],
  ['Navigator', 'setAppBadge', 'badge', firstArgument],
  ['Navigator', 'clearAppBadge', 'badge', () => 0],
  ['Navigator', 'registerProtocolHandler', 'protocol handler', args => args.join(' ')],
  ['WakeLock', 'request', 'wake lock'],
  ['ScreenOrientation', 'lock', 'orientation lock', firstArgument],
  ['Element', 'requestPointerLock', 'pointer lock'],
  ['HTMLVideoElement', 'requestPictureInPicture', 'picture in picture'],
];

/** @param {any} owner @param {string} name @param {string} target @param {(args: any[]) => unknown} [detailOf] */
function noteCalls(owner, name, target, detailOf) {
  hook(owner, name, (original, self, args) => {
    noteAsked(target, detailOf?.(args));
    return apply(original, self, args);
  });
}

/** Most visitors' browsers can share, and the headless one cannot. */
export function offerSharing() {
  if (!isSecureContext) return;
  const methods = {
    canShare: (/** @type {ShareData | undefined} */ data) => Boolean(data?.url ?? data?.text ?? data?.title ?? data?.files?.length),
    share(/** @type {ShareData | undefined} */ data) {
      if (!methods.canShare(data)) return RealPromise.reject(new TypeError('No known share data fields supplied.'));
      noteAsked('share', { ...data, url: data?.url === undefined ? undefined : URL.parse(data.url, document.baseURI)?.href });
      return RealPromise.resolve();
    },
  };
  Object.assign(Navigator.prototype, methods);
}

function watchFileChoosers() {
  const noteChooser = (/** @type {any} */ field) => field?.type === 'file' && !field.disabled && noteAsked('file chooser', { accept: field.accept, multiple: field.multiple });
  listen(realm, 'click', event => noteChooser(event.composedPath()[0]), { capture: true });
  for (const [owner, name] of /** @type {const} */ ([[HTMLElement, 'click'], [HTMLInputElement, 'showPicker']])) {
    hook(owner.prototype, name, (original, element, args) => {
      if (name === 'showPicker' || !element.isConnected) noteChooser(element);
      return apply(original, element, args);
    });
  }
  for (const name of ['showOpenFilePicker', 'showDirectoryPicker']) noteCalls(realm, name, 'file chooser');
}

/** @type {Window[]} */
const openedWindows = [];

/** Where a popup leads is compared as a navigation that was held back. */
function watchPopups() {
  hook(realm, 'open', (original, self, args) => {
    const features = String(args[2] ?? '').toLowerCase().replace(/\s*=\s*/g, '=').split(/[\s,]+/).filter(Boolean).sort().join(', ');
    if (features) noteOnce({ kind: 'browser', target: 'popup', property: 'features', value: features });
    const file = blobAt(String(args[0]));
    if (file) void noteContent('browser', 'popup', 'content', file);
    const popup = apply(original, self, args);
    try {
      if (!popup || popup === realm || openedWindows.includes(popup) || popup.__clonegate) return popup;
      openedWindows.push(popup);
      noteCalls(popup, 'print', 'print');
      noteCalls(popup, 'postMessage', 'message to a popup', ([data, to]) => ({ data, to: to?.targetOrigin ?? to }));
    } catch {
      // It is a window of another origin, which had that name.
    }
    return popup;
  });
}

/** Notes what the page has written into its popups. */
export function readPopups() {
  for (const popup of openedWindows) {
    try {
      const text = popup.closed ? '' : collapse(popup.document.body?.innerText ?? '');
      if (text) noteOnce({ kind: 'browser', target: 'popup', property: 'text', value: text });
    } catch {
      // It has left for another origin.
    }
  }
}

/** @param {string} target @param {unknown} data @param {string} [to] */
function noteMessage(target, data, to) {
  noteOnce({ kind: 'browser', target, value: typeof data === 'string' ? data : dataText(data), form: typeof data === 'string' ? 'text' : 'json' });
  if (to) noteOnce({ kind: 'browser', target, property: 'for the origin', value: to });
}

function watchWindowMessages() {
  // A page that nobody frames is its own parent. Schedulers post to themselves too, but nothing more than a word, and they listen.
  const isScheduling = (/** @type {unknown} */ data) => Object(data) !== data && !/^\s*[{[]/.test(String(data)) && listenedTypes.has('message');
  const isAlone = () => realm.top === realm && !realm[0] && !openedWindows.length;
  listen(realm, 'message', ({ data, source, origin, isTrusted }) => {
    // A built-in frame's word is the app's. Another site's is not.
    if (!isTrusted || !source || isAlone() || ![config.origin, realm.origin, 'null'].includes(origin) || source === realm && isScheduling(data)) return;
    noteMessage(realm.top === realm || source !== realm.parent ? 'message to the parent' : 'message to a frame', data);
  }, { capture: true });
  if (realm.top !== realm) return;
  // Only the sender sees a message for another origin. A hook makes its own window the source, so it is kept from other windows.
  const real = realm.postMessage;
  const hooked = new Proxy(real, {
    apply(original, self, args) {
      const result = apply(original, self, args), [data, to] = args;
      if (!isScheduling(data)) noteMessage('message to the parent', data, typeof to === 'string' ? to : to?.targetOrigin ?? '/');
      return result;
    },
  });
  defineProperty(realm, 'postMessage', {
    get: () => (isAlone() ? hooked : real),
    set: value => void defineProperty(realm, 'postMessage', { value, writable: true }),
  });
}

/** @type {{listener: any, isProperty: boolean}[]} */
let leaveListeners = [];

/** @returns {boolean[]} for each handler that the browser would ask before leaving, whether its code looks as if it could object */
export function leaveHandlers() {
  const listeners = navigator.userActivation.hasBeenActive ? listenersFor(realm, 'beforeunload') : [];
  leaveListeners = listeners.map(listener => ({ listener, isProperty: listener === realm.onbeforeunload }));
  return leaveListeners.map(({ listener, isProperty }) => isProperty || /preventDefault|returnValue/.test(String(listener)));
}

/** The driver calls this with side effects forbidden. @param {number} index @returns {boolean} whether a handler objects */
export function objectsToLeaving(index) {
  const event = { type: 'beforeunload', returnValue: '', defaultPrevented: false, preventDefault: () => void (event.defaultPrevented = true) };
  const { listener, isProperty } = leaveListeners[index];
  const result = typeof listener === 'function' ? listener.call(realm, event) : listener.handleEvent(event);
  return event.defaultPrevented || event.returnValue !== '' || isProperty && result !== undefined && result !== null;
}

export function watchPrompts() {
  if (!isOwnRealm) return;
  for (const [kind, names, target, detailOf] of ASKING) {
    for (const name of names.split(' ')) noteCalls(realm[kind]?.prototype, name, target, detailOf);
  }
  noteCalls(realm.Notification, 'requestPermission', 'permission for notifications');
  hookConstructor('Notification', (original, args, newTarget) => {
    noteAsked('notification', notificationOf(args));
    return construct(original, args, newTarget);
  });
  if (!realm.document) return;
  noteCalls(realm, 'print', 'print');
  noteCalls(realm, 'close', 'closing the window');
  watchFileChoosers();
  watchPopups();
  watchWindowMessages();
}
