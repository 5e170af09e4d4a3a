// Holding the page still: for a screenshot, and against navigations that the driver cannot see.
import { listen, realm, tellDriver } from './base.js';
import { hasVideo, releaseMedia } from './media.js';
import { releaseSelfMoving } from './selfmoving.js';
import { focusedElement } from './tree.js';

/** @type {CSSStyleSheet | undefined} */
let stillness;

/** @param {boolean} movingPictures whether the page has a picture that may be animated @returns {{elements: number, video: boolean}} the document's size, and whether it has a video */
export function holdStill(movingPictures) {
  // The caret blinks on the real clock, and GIFs play on it.
  if (movingPictures || focusedElement()?.matches(':read-write')) {
    if (!stillness) (stillness = new CSSStyleSheet()).replaceSync(':root { caret-animation: manual; image-animation: stopped }');
    document.adoptedStyleSheets.push(stillness);
  }
  return { elements: document.getElementsByTagName('*').length, video: hasVideo() };
}

export function releaseStill() {
  releaseMedia();
  releaseSelfMoving();
  const at = stillness ? document.adoptedStyleSheets.indexOf(stillness) : -1;
  if (at >= 0) document.adoptedStyleSheets.splice(at, 1);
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
