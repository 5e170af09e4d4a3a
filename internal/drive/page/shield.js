// Keeps the pointer and the keyboard's focus from an element until the driver has applied the refusal rules to it.
// The driver checks where it aims. This is for what scrolls or appears under a resting pointer, and for where a key moves the focus.
import { listen, realm } from './base.js';
import { elementAt } from './aiming.js';
import { factsOf } from './facts.js';
import { clock } from './time.js';
import { focusedElement, lineage, rootWatchers } from './tree.js';

const ARRIVALS = ['pointerover', 'pointerenter', 'pointermove', 'mouseover', 'mouseenter', 'mousemove', 'focus', 'focusin'];
const DEPARTURES = ['pointerout', 'pointerleave', 'mouseout', 'mouseleave', 'blur', 'focusout'];

/** Which events are intercepted. */
export const shield = { pointer: false, focus: false };
/** @type {Element | undefined} */
let checked;
/** The events that wait for the driver, each with the innermost element that it is about. @type {{event: Event, target: Element, hit: Element}[]} */
let intercepted = [];
/** Those that never heard of an arrival, and so must not hear of the departure. @type {WeakSet<Element>} */
const unaware = new WeakSet();

let pointerHasCome = false;

export const hasIntercepted = () => intercepted.length > 0;

/** Lets events through to an element that the driver is about to judge. @param {Element} element @returns {object} its facts */
export function check(element) {
  checked = element;
  return factsOf(element);
}

/** @param {any} event */
function intercept(event) {
  const target = event.composedPath()[0], isFocus = event instanceof FocusEvent;
  if (event.isTrusted && !isFocus && !pointerHasCome && DEPARTURES.includes(event.type)) return event.stopImmediatePropagation();
  if (!event.isTrusted || !(target instanceof Element) || event.pointerType === 'touch') return;
  if (DEPARTURES.includes(event.type)) {
    if (target === checked) checked = undefined;
    if (!unaware.has(target)) return;
    intercepted = intercepted.filter(waiting => waiting.target !== target);
  } else {
    // Chromium's own move of a pointer that has never been on the page is at 0, 0.
    if (!isFocus && !event.screenX && !event.screenY) return event.stopImmediatePropagation();
    pointerHasCome ||= !isFocus;
    const isUp = isFocus ? shield.focus : shield.pointer;
    const hit = isUp && (isFocus ? focusedElement() : elementAt(event.clientX, event.clientY));
    if (!hit || hit === checked) return void unaware.delete(target);
    unaware.add(target);
    intercepted.push({ event, target, hit });
    clock.wantsDriver = true;
  }
  event.stopImmediatePropagation();
}

/** @returns {object[]} the facts of each waiting event's element */
export const interceptedFacts = () => intercepted.map(({ hit }) => factsOf(hit));

/** Delivers the waiting events that are allowed, and drops the others. @param {boolean[]} allowed @returns {boolean} whether the pointer was refused */
export function releaseIntercepted(allowed) {
  let pointerRefused = false;
  for (const [i, { event, target, hit }] of intercepted.splice(0, allowed.length).entries()) {
    if (allowed[i]) {
      unaware.delete(target);
      // From outside, a closed shadow root's host stands for what is in it.
      (event.composed && lineage(hit).includes(target) ? hit : target).dispatchEvent(event);
    } else if (event instanceof FocusEvent) {
      /** @type {HTMLElement} */ (hit).blur();
    } else {
      pointerRefused = true;
    }
  }
  return pointerRefused;
}

export function installShield() {
  // A move within a shadow root is not heard outside it.
  const watch = (/** @type {EventTarget} */ root) => [...ARRIVALS, ...DEPARTURES].forEach(type => listen(root, type, intercept, { capture: true }));
  watch(realm);
  rootWatchers.push(root => root instanceof ShadowRoot && watch(root));
}
