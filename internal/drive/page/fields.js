// What a field says about itself, and giving it a value that cannot be typed.
import { apply, getOwnPropertyDescriptor } from './base.js';
import { nameOf } from './roles.js';
import { attribute, idOf, lineage } from './tree.js';

const BUTTONS = 'button, input[type=submit], input[type=button], input[type=image], [role=button]';
/** How many elements out from a field its button may stand, where no form says which it is. */
const BUTTON_REACH = 4;

/** @param {any} field @returns {Element | undefined} its form's default button, or else the next button near it */
function submitterOf(field) {
  const usable = (/** @type {Element} */ button) => button.checkVisibility() && !/clear|reset|cancel|close|delete|remove|destroy|back/i.test(`${nameOf(button)} ${button.className}`);
  const byForm = [...field.form?.querySelectorAll(BUTTONS) ?? []].filter(usable);
  if (byForm.length) return byForm.find(button => /^(submit|image)$/.test(button.type)) ?? byForm.at(-1);
  for (const around of field.form ? [] : lineage(field).slice(1, 1 + BUTTON_REACH)) {
    const next = [...around.querySelectorAll(BUTTONS)].find(button => field.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING && usable(button));
    // A button that stands beyond a list belongs to the list.
    if (next || around.querySelector('ul, ol, table')) return next?.closest('li, tr, footer') === field.closest('li, tr, footer') ? next : undefined;
  }
  return undefined;
}

/** @param {any} field @returns {object} */
export function describeField(field) {
  const submitter = submitterOf(field), options = /** @type {HTMLOptionElement[]} */ ([...field.options ?? []]);
  return {
    names: [nameOf(field), ...['name', 'id', 'placeholder', 'autocomplete', 'inputmode'].map(name => attribute(field, name))].join(' '),
    value: field.selectedOptions?.[0]?.label ?? String(field.value ?? field.textContent).slice(0, 600),
    pattern: attribute(field, 'pattern'), min: attribute(field, 'min'), max: attribute(field, 'max'), step: attribute(field, 'step'),
    minLength: Math.max(0, field.minLength ?? 0), maxLength: Math.max(0, field.maxLength ?? 0), required: Boolean(field.required), checked: Boolean(field.checked),
    options: options.filter(option => !option.disabled).slice(0, 300).map(option => option.label), submitter: submitter ? idOf(submitter) : 0,
  };
}

/** @param {Element} field */
function announce(field) {
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

/**
 * Sets a value that a visitor would pick and not type. For any other field it selects what is there, for typing to replace.
 * @param {any} field @param {string} value @returns {'set' | 'selected' | 'empty' | 'refused'}
 */
export function startEntering(field, value) {
  if (field instanceof HTMLSelectElement) {
    const option = [...field.options].find(({ label }) => label === value) ?? [...field.options].find(candidate => candidate.value === value);
    if (!option || option.disabled) return 'refused';
    option.selected = true;
  } else if (field instanceof HTMLInputElement && /^(date|datetime-local|month|week|time|color|range)$/.test(field.type)) {
    // A framework watches the element's own setter, and would take the event for no change.
    apply(/** @type {any} */ (getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value')).set, field, [value]);
  } else {
    if (field?.select) field.select();
    else if (field?.isContentEditable) getSelection()?.selectAllChildren(field);
    else return 'refused';
    return field.value ?? field.textContent ? 'selected' : 'empty';
  }
  announce(field);
  return 'set';
}

/** @param {Element | null} field @param {string} text @returns {boolean} whether the page leaves the pasting to the browser */
export function offerPaste(field, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return Boolean(field?.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true })));
}

const SAMPLE_PICTURE = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** @param {string} accept @returns {{name: string, type: string, data: string}} a small file of a kind that a field takes */
function sampleFor(accept) {
  if (/image|png|jpe?g/.test(accept)) return { name: 'sample.png', type: 'image/png', data: SAMPLE_PICTURE };
  if (/json/.test(accept)) return { name: 'sample.json', type: 'application/json', data: btoa('[{"name":"Milk","count":2}]') };
  return { name: /csv/.test(accept) ? 'sample.csv' : 'sample.txt', type: /csv/.test(accept) ? 'text/csv' : 'text/plain', data: btoa('name,count\nMilk,2\n') };
}

/** @param {Element | undefined} field @param {ReturnType<typeof sampleFor> | null} given its data is in base64 @returns {boolean} */
export function chooseFile(field, given) {
  if (!(field instanceof HTMLInputElement) || field.type !== 'file') return false;
  const { name, type, data } = given ?? sampleFor(field.accept), transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(data), letter => letter.charCodeAt(0))], name, { type, lastModified: 0 }));
  field.files = transfer.files;
  announce(field);
  return true;
}
