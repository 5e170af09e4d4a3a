// The bubble in which the browser objects to a field slides in on the real clock, so no two screenshots of it agree.
// It is kept from opening. The field still gets the focus, and the message is noted.
import { apply, hook, idle, listen, realm } from './base.js';
import { noteOnce } from './notes.js';
import { rootWatchers } from './tree.js';

/** A check that is only asked for opens no bubble, and of several fields only the first gets one. */
const validating = { silently: 0, hasObjected: false };

/** @param {Event} event one that all of the page's listeners have heard */
function replaceBubble(event) {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (event.defaultPrevented || !field.checkVisibility({ visibilityProperty: true })) return;
  event.preventDefault();
  if (validating.hasObjected) return;
  validating.hasObjected = true;
  void idle().then(() => (validating.hasObjected = false));
  field.focus();
  noteOnce({ kind: 'browser', target: 'objection to a field', value: field.validationMessage ?? 'shown' });
}

/** @param {EventTarget} root */
function watchInvalidFields(root) {
  listen(root, 'invalid', event => {
    if (event.isTrusted && !validating.silently) listen(event.target, 'invalid', last => last === event && replaceBubble(event), { once: true });
  }, { capture: true });
}

export function installValidation() {
  for (const kind of ['HTMLFormElement', 'HTMLInputElement', 'HTMLSelectElement', 'HTMLTextAreaElement', 'HTMLButtonElement', 'ElementInternals']) {
    hook(realm[kind]?.prototype, 'checkValidity', (original, self, args) => {
      validating.silently++;
      try {
        return apply(original, self, args);
      } finally {
        validating.silently--;
      }
    });
  }
  watchInvalidFields(realm);
  rootWatchers.push(watchInvalidFields);
}
