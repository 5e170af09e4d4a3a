// Tells the driver what another program does to the page, as steps.
import { listen, realStringify, realm, tellDriver } from './base.js';
import { NATIVE_CONTROLS, describeControl } from './aiming.js';

/** @param {Event} event @returns {Element} the control that it is meant for */
function controlOf(event) {
  const path = /** @type {Element[]} */ (event.composedPath().filter(target => target instanceof Element));
  return path.find(element => element.matches(`${NATIVE_CONTROLS}, [role]`) && element.childElementCount < 8) ?? path[0];
}

/** @param {Event} event @param {string} does @param {string} [text] */
function tellStep(event, does, text) {
  const element = controlOf(event), isPage = !element || element === document.body || element === document.documentElement;
  const on = isPage ? { label: 'page', tag: 'html' } : describeControl(element);
  tellDriver('step', realStringify({ do: does, text, on: { ...on, frame: window === top ? '' : 'some' }, masked: does === 'fill' && element.matches('[type=password]') }));
}

/** @param {KeyboardEvent} event */
function hearKey(event) {
  const chord = `${event.ctrlKey ? 'Control+' : ''}${event.altKey ? 'Alt+' : ''}${event.metaKey ? 'Meta+' : ''}`;
  const types = !chord && event.key.length === 1 && controlOf(event)?.matches(':read-write');
  if (!event.isTrusted || types || /^(Control|Alt|Meta|Shift)$/.test(event.key)) return;
  tellStep(event, 'key', chord + (event.shiftKey && event.key.length > 1 ? 'Shift+' : '') + (event.key === ' ' ? 'Space' : event.key));
}

/** A value that cannot be typed is set by script, and its event is then not trusted. @param {Event} event */
function hearInput(event) {
  const field = /** @type {HTMLInputElement} */ (controlOf(event));
  if (field.localName === 'select') tellStep(event, 'select', field.value);
  else if (field.type === 'file') tellStep(event, 'upload');
  else if (event.isTrusted ? !/^(checkbox|radio)$/.test(field.type) : /^(date|time|month|week|color|range)/.test(field.type)) tellStep(event, 'fill', field.value ?? field.innerText);
}

export function transcribe() {
  const first = { capture: true };
  listen(realm, 'mousemove', event => event.isTrusted && tellStep(event, 'hover'), first);
  listen(realm, 'mousedown', event => event.isTrusted && tellStep(event, event.button === 2 ? 'right-click' : event.detail === 2 ? 'double-click' : 'click'), first);
  listen(realm, 'keydown', hearKey, first);
  listen(realm, 'input', hearInput, first);
}
