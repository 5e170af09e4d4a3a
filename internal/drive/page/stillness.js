// Holding the page still: for a screenshot, and against navigations that the driver cannot see.
import { apply, listen, realm, tellDriver } from './base.js';
import { hasVideo, releaseMedia } from './media.js';
import { adoptedSheets } from './rules.js';
import { releaseSelfMoving } from './selfmoving.js';
import { focusedElement } from './tree.js';

// The caret blinks on the real clock, and GIFs play on it. A rule for the root has every style worked out again, so the caret's is kept from it.
const STILL_CARET = ':focus, body:read-write { caret-animation: manual }', STILL_PICTURES = ':root { image-animation: stopped }';
/** @type {CSSStyleSheet | undefined} */
let stillness;
// The hooked one takes the change for the page's.
const realReplace = realm.CSSStyleSheet?.prototype.replaceSync;

/**
 * @param {boolean} movingPictures whether the page has a picture that may be animated
 * @returns {{elements: number, video: boolean, held: boolean}} the document's size, whether it has a video, and whether there is anything to release
 */
export function holdStill(movingPictures) {
  const focused = focusedElement();
  const held = movingPictures || Boolean(focused?.matches(':read-write') && getComputedStyle(focused).getPropertyValue('caret-animation') !== 'manual');
  if (held) {
    apply(realReplace, stillness ??= new CSSStyleSheet(), [STILL_CARET + (movingPictures ? STILL_PICTURES : '')]);
    adoptedSheets(document).push(stillness);
  }
  return { elements: document.getElementsByTagName('*').length, video: hasVideo(), held };
}

export function releaseStill() {
  releaseMedia();
  releaseSelfMoving();
  const at = stillness ? adoptedSheets(document).indexOf(stillness) : -1;
  if (at >= 0) adoptedSheets(document).splice(at, 1);
}

let listensForNavigation = false, holdsNavigation = false;

/** A navigation that a service worker answers, or that another program would, makes no request that the driver could hold back. @param {boolean} holds */
export function holdNavigation(holds) {
  holdsNavigation = holds;
  if (!holds || listensForNavigation || origin === 'null' || !realm.navigation) return;
  listensForNavigation = true;
  listen(realm.navigation, 'navigate', event => {
    if (event.destination.sameDocument || !event.cancelable) return;
    const isForBrowser = /^(https?|blob|data|about|javascript):/.test(event.destination.url);
    if (isForBrowser && !(holdsNavigation && navigator.serviceWorker?.controller)) return;
    event.preventDefault();
    tellDriver('navigation', event.destination.url);
  });
}
