// Keeping the browser's own gestures out of a swipe or a turn of the wheel.
import { listen, realm } from './base.js';

/** @type {AbortController | undefined} */
let gesturesHeld;

/** The browser scrolls, flings and tells a tap from a long press by the real clock, so the page gets the events and no gesture. @param {boolean} held */
export function holdGestures(held) {
  gesturesHeld?.abort();
  gesturesHeld = held ? new AbortController() : undefined;
  if (!gesturesHeld) return;
  const options = { passive: false, signal: gesturesHeld.signal };
  listen(realm, 'touchstart', event => event.preventDefault(), { ...options, capture: true });
  // This one comes after the page's own, which often look at defaultPrevented.
  listen(realm, 'wheel', event => event.preventDefault(), options);
}
