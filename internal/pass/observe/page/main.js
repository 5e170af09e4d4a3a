// Installs the observation hooks, after the driver's and before any of the page's own code.
import { defineProperty, documentKey, now, quietly, realStringify, realm, trouble } from './lent.js';
import { installAnimations, reportSkippedTransition } from './animations.js';
import { installCauses } from './causes.js';
import { installDrawing, surveyDrawing } from './drawing.js';
import { installGsap } from './gsap.js';
import { installHandoffs } from './handoffs.js';
import { installLeftovers, surveyLeftovers } from './leftovers.js';
import { childFrames, framePlace } from './naming.js';
import { dropped, takeRecords } from './records.js';
import { installRegistrations } from './registrations.js';
import { installSmil, surveySmil } from './smil.js';
import { installWrites } from './writes.js';

/** Reads the value itself, since old libraries give arrays a toJSON. @this {any} @param {string} key @returns {unknown} */
function untouched(key) {
  return this[key];
}

/** @param {unknown} value @returns {string} */
const encoded = value => realStringify(value, untouched);

const observerHandle = {
  /** @returns {string} what is new since the last report, as JSON; see Report in observe.go */
  take() {
    [surveySmil, surveyDrawing, surveyLeftovers, reportSkippedTransition].forEach(quietly);
    const records = takeRecords(encoded);
    const facts = { document: documentKey, url: document.URL, now: now(), place: framePlace(), frames: childFrames(), dropped, trouble: trouble.first };
    return `{"records":[${records.join()}],${encoded(facts).slice(1)}`;
  },
};

if (!realm.__clonegateObserver) {
  defineProperty(realm, '__clonegateObserver', { value: observerHandle });
  [installCauses, installHandoffs, installAnimations, installWrites, installGsap, installDrawing, installSmil, installRegistrations, installLeftovers].forEach(quietly);
}
