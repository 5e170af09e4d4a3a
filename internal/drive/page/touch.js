// Keeping the browser's own gestures out of a swipe.
import { listen, realm } from './base.js';

/** @type {AbortController | undefined} */
let gesturesHeld;

/** The browser tells a tap from a long press or a fling by the real clock, so the page gets the touches and no gesture. @param {boolean} held */
export function holdGestures(held) {
  gesturesHeld?.abort();
  gesturesHeld = held ? new AbortController() : undefined;
  if (gesturesHeld) listen(realm, 'touchstart', event => event.preventDefault(), { capture: true, passive: false, signal: gesturesHeld.signal });
}
