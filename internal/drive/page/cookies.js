// A cookie that a script sets lasts for page time. The browser would go by the real date, and an old archive lives in the past.
import { apply, config, hook, hookProperty, inWindow, realStringify, realm, tellDriver } from './base.js';
import { wallTime } from './dates.js';
import { clock } from './time.js';

/** Matches keptSeconds in cookies.go: the browser keeps a cookie at least this long, and the driver removes it if it is due sooner. */
const KEPT_SECONDS = 86400;
const { now: realDateNow, parse: parseDate } = Date;

/** @param {string} line as in a Set-Cookie header @returns {number} seconds, or NaN if it lasts as long as the browser */
function lifetimeOf(line) {
  const last = (/** @type {RegExp} */ attribute) => [...line.matchAll(attribute)].at(-1)?.[1];
  const maxAge = last(/;\s*max-age\s*=\s*(-?\d+)\s*(?=;|$)/gi);
  return maxAge ? Number(maxAge) : (parseDate(last(/;\s*expires\s*=([^;]+)/gi) ?? '') - wallTime()) / 1000;
}

/** @param {string} line @param {number} lifetime @returns {number} the seconds for which the browser is to keep it */
function announceCookie(line, lifetime) {
  if (!config.virtual) return Math.floor(lifetime);
  const isBrief = lifetime > 0 && lifetime < KEPT_SECONDS;
  // The driver needs no value.
  tellDriver('cookie', realStringify({ line: line.replace(/^([^=;]*)=[^;]*/, '$1='), url: location.href, dueMs: isBrief ? Math.ceil(clock.now + lifetime * 1000) : 0 }));
  clock.wantsDriver ||= isBrief;
  return isBrief ? KEPT_SECONDS : Math.floor(lifetime);
}

export function installCookies() {
  if (inWindow) {
    hookProperty(Document.prototype, 'cookie', {
      set(original, self, [text]) {
        const line = String(text), seconds = announceCookie(line, lifetimeOf(line));
        apply(original, self, [Number.isNaN(seconds) ? line : `${line}; max-age=${seconds}`]);
      },
    });
  }
  hook(realm.CookieStore?.prototype, 'set', (original, store, args) => {
    const { name, path = '/', domain, expires } = typeof args[0] === 'object' ? args[0] ?? {} : /** @type {any} */ ({ name: args[0] });
    const seconds = announceCookie(`${name}=; path=${path}${domain ? `; domain=${domain}` : ''}`, ((expires ?? NaN) - wallTime()) / 1000);
    return apply(original, store, Number.isNaN(seconds) ? args : [{ ...args[0], expires: realDateNow() + seconds * 1000 }]);
  });
}
