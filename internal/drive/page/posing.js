// Holding the page still: for a screenshot, and against navigations that the driver cannot see.
import { config, listen, realm, tellDriver } from './base.js';
import { releaseMedia, showMedia } from './media.js';
import { focusedElement } from './tree.js';
import { pendingWork } from './work.js';

/** @type {CSSStyleSheet | undefined} */
let stillCaret;

/** @returns {{elements: number, busy: boolean}} the document's size, and whether a video is still finding its picture */
export function pose() {
  if (config.virtual) showMedia();
  // The caret blinks on the real clock.
  if (focusedElement()?.matches(':read-write')) {
    stillCaret ??= new CSSStyleSheet();
    stillCaret.replaceSync(':root { caret-animation: manual }');
    document.adoptedStyleSheets.push(stillCaret);
  }
  return { elements: document.getElementsByTagName('*').length, busy: pendingWork.size > 0 };
}

export function unpose() {
  releaseMedia();
  const at = stillCaret ? document.adoptedStyleSheets.indexOf(stillCaret) : -1;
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
