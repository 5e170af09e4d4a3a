// Holding the page still: for a screenshot, and against navigations that the driver cannot see.
import { listen, realm, tellDriver } from './base.js';
import { hasVideo, releaseMedia } from './media.js';
import { focusedElement } from './tree.js';

/** @type {CSSStyleSheet | undefined} */
let stillness;

/** @param {boolean} movingPictures whether the page has a picture that may be animated @returns {{elements: number, video: boolean}} the document's size, and whether it has a video */
export function pose(movingPictures) {
  // The caret blinks on the real clock, and GIFs play on it.
  if (movingPictures || focusedElement()?.matches(':read-write')) {
    if (!stillness) (stillness = new CSSStyleSheet()).replaceSync(':root { caret-animation: manual; image-animation: stopped }');
    document.adoptedStyleSheets.push(stillness);
  }
  return { elements: document.getElementsByTagName('*').length, video: hasVideo() };
}

export function unpose() {
  releaseMedia();
  const at = stillness ? document.adoptedStyleSheets.indexOf(stillness) : -1;
  if (at >= 0) document.adoptedStyleSheets.splice(at, 1);
}

let guardsNavigation = false;

/** A navigation that a service worker answers makes no request that the driver could hold back. */
export function guardNavigation() {
  if (guardsNavigation || !isSecureContext || origin === 'null' || !realm.navigation) return;
  guardsNavigation = true;
  listen(realm.navigation, 'navigate', event => {
    if (event.destination.sameDocument || !event.cancelable || !navigator.serviceWorker.controller) return;
    event.preventDefault();
    tellDriver('navigation', event.destination.url);
  });
}
