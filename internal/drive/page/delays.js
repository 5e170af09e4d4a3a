// Delays that the browser would time on the real clock: a request's timeout, a refresh, and an event stream's reconnection.
import { apply, construct, hook, hookConstructor, hookProperty, idle, inWindow, listen, realm, tellDriver } from './base.js';
import { cancel, clock, schedule } from './time.js';

function installRequestTimeouts() {
  /** @type {WeakMap<XMLHttpRequest, {ms: number, sentAt: number, timer: number, expired: boolean}>} */
  const timeouts = new WeakMap();
  /** @param {XMLHttpRequest} request */
  function timeoutOf(request) {
    const known = timeouts.get(request);
    if (known) return known;
    const timeout = { ms: 0, sentAt: -1, timer: 0, expired: false };
    timeouts.set(request, timeout);
    listen(request, 'readystatechange', () => request.readyState === request.DONE && arm(request, -1));
    listen(request, 'abort', event => {
      if (!timeout.expired) return;
      timeout.expired = false;
      event.stopImmediatePropagation();
      request.dispatchEvent(new ProgressEvent('timeout'));
    });
    return timeout;
  }
  /** @param {XMLHttpRequest} request @param {number} sentAt the page time of its sending, or -1 if it is not under way */
  function arm(request, sentAt) {
    const timeout = timeoutOf(request);
    cancel(timeout.timer);
    timeout.sentAt = sentAt;
    if (sentAt < 0 || !timeout.ms) return;
    timeout.timer = schedule(() => {
      timeout.expired = true;
      request.abort();
      timeout.expired = false;
    }, Math.max(0, sentAt + timeout.ms - clock.now));
  }
  // Listeners on a request run in the order of their adding, so these must be the first.
  hookConstructor('XMLHttpRequest', (original, args, newTarget) => {
    const request = /** @type {XMLHttpRequest} */ (construct(original, args, newTarget));
    timeoutOf(request);
    return request;
  });
  const prototype = realm.XMLHttpRequest?.prototype;
  hookProperty(prototype, 'timeout', {
    get: (_original, request) => timeoutOf(request).ms,
    set(_original, request, [ms]) {
      timeoutOf(request).ms = ms >>> 0;
      arm(request, timeoutOf(request).sentAt);
    },
  });
  hook(prototype, 'open', (original, request, args) => (arm(request, -1), apply(original, request, args)));
  hook(prototype, 'send', (original, request, args) => {
    apply(original, request, args);
    if (request.readyState === request.OPENED) arm(request, clock.now);
  });
}

function installReconnection() {
  hookConstructor('EventSource', (original, args, newTarget) => {
    const source = /** @type {EventSource} */ (construct(original, args, newTarget));
    clock.wantsDriver = true;
    // The page's own handler may close it.
    listen(source, 'error', () => idle().then(() => source.readyState === source.CONNECTING && tellDriver('reconnecting', source.url)));
    return source;
  });
}

const REFRESH = /^\s*(\d+|(?=\.))[\d.]*(?:$|(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*)))/is;
let refreshHeader = '';
/** @type {Set<string>} */
const scheduledRefreshes = new Set();

/** @param {string} value */
export function noteRefreshHeader(value) {
  refreshHeader = value;
  collectRefreshes();
}

/** Moves each refresh to page time. The browser starts its own timer once the document has loaded. */
export function collectRefreshes() {
  if (document.readyState !== 'complete' || !realm.navigation) return;
  const declared = [...document.querySelectorAll('meta[http-equiv=refresh i]')].map(meta => meta.getAttribute('content') ?? '');
  for (const value of [refreshHeader, ...declared]) {
    const [, seconds, ...address] = REFRESH.exec(value) ?? [];
    const url = URL.parse(address.join('').trim() || location.href, document.baseURI);
    if (Number(seconds) > 0 && url?.protocol.startsWith('http') && !scheduledRefreshes.has(value)) refreshAfter(url.href, Number(seconds) * 1000);
    scheduledRefreshes.add(value);
  }
}

/** @param {string} url @param {number} ms */
function refreshAfter(url, ms) {
  let due = false;
  listen(realm.navigation, 'navigate', event => {
    if (!due && event.destination.url === url && !event.userInitiated && !event.sourceElement && calledByBrowser()) event.preventDefault();
  });
  schedule(() => {
    due = true;
    if (url === location.href) location.reload();
    else location.replace(url);
  }, ms);
}

/** @returns {boolean} whether no script of the page's is on the stack */
function calledByBrowser() {
  return !/https?:|blob:/.test(String(new Error().stack));
}

export function installDelays() {
  installRequestTimeouts();
  installReconnection();
  if (inWindow) listen(realm, 'load', collectRefreshes);
  // A document that is leaving must not run on to the driver's next turn.
  if (realm.navigation) listen(realm.navigation, 'navigate', event => void (clock.wantsDriver ||= !event.destination.sameDocument));
}

/** @returns {number | undefined} the page time at which the proxy released this document */
export function releasedAt() {
  const [navigation] = inWindow ? /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation')) : [];
  return navigation?.serverTiming?.find(({ name }) => name === 'clonegate')?.duration;
}
