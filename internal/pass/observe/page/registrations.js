// Event listeners, and the CSS and markup that scripts hand to the browser as text.
import { afterCall, afterSet, realm } from './lent.js';
import { log } from './records.js';
import { callStack, stackKey } from './stacks.js';

const DECLARES_MOTION = /keyframes|transition|<animate|<set\s/i;
const MAX_TEXT_LENGTH = 1 << 16;

/** @param {any} target @param {unknown} type @param {unknown} listener */
function noteListener(target, type, listener) {
  if (Object(listener) !== listener || typeof type !== 'string') return;
  const stack = callStack();
  if (stack.length) log('listener', target ?? realm, `${type} ${stackKey(stack)}`, () => ({ name: type, stack }));
}

/** A rule that is in no served style sheet is traced to the call that brought it in. @param {unknown} text */
function noteText(text) {
  if (typeof text !== 'string' || !DECLARES_MOTION.test(text)) return;
  log('text', document, text, () => ({ text: text.slice(0, MAX_TEXT_LENGTH), stack: callStack() }));
}

export function installRegistrations() {
  afterCall(EventTarget.prototype, 'addEventListener', (target, [type, listener]) => noteListener(target, type, listener));
  for (const owner of [realm, ...[Element, HTMLElement, SVGElement, Document].map(kind => kind.prototype)]) {
    for (const name of Object.getOwnPropertyNames(owner)) {
      if (name.startsWith('on')) afterSet(owner, name, (target, listener) => noteListener(target, name.slice(2), listener));
    }
  }
  for (const name of ['insertRule', 'replace', 'replaceSync']) afterCall(CSSStyleSheet.prototype, name, (_sheet, [text]) => noteText(text));
  afterCall(Document.prototype, 'createTextNode', (_document, [text]) => noteText(text));
  afterCall(Element.prototype, 'insertAdjacentHTML', (_element, [, text]) => noteText(text));
  afterCall(Element.prototype, 'append', (element, [text]) => element instanceof HTMLStyleElement && noteText(text));
  afterSet(Node.prototype, 'textContent', (node, text) => node instanceof HTMLStyleElement && noteText(text));
  for (const { prototype } of [Element, ShadowRoot]) afterSet(prototype, 'innerHTML', (_node, text) => noteText(text));
}
