// Accessible roles and names, as far as telling controls apart needs them.
import { collapse } from './base.js';
import { UNREAD, attribute, shadowOf } from './tree.js';

/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: 'button', summary: 'button', select: 'combobox', textarea: 'textbox', img: 'img', progress: 'progressbar', meter: 'meter', dialog: 'dialog',
  h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading', table: 'table', nav: 'navigation',
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox', radio: 'radio',
  range: 'slider', number: 'spinbutton', search: 'searchbox', hidden: '',
};

/** @param {Element} element @returns {string} */
export function roleOf(element) {
  const explicit = attribute(element, 'role').trim().split(' ')[0];
  if (explicit) return /^(none|presentation|generic)$/.test(explicit) ? '' : explicit;
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? 'textbox';
  if (element.localName === 'a' || element.localName === 'area') return element.hasAttribute('href') ? 'link' : '';
  if (element.localName === 'img' && element.getAttribute('alt') === '') return '';
  return TAG_ROLES[element.localName] ?? '';
}

/** @param {Node} node @returns {Iterable<Node>} its children as they are drawn, through shadow roots and slots */
export function drawnChildren(node) {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length) return node.assignedNodes();
  return ((node instanceof Element && shadowOf(node)) || node).childNodes;
}

/** @param {Node} node @param {number} limit @returns {string} its text and the labels inside it, read no further than limit */
export function wordsIn(node, limit) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || UNREAD.has(node.localName)) return '';
  let words = '';
  for (const child of drawnChildren(node)) {
    if (words.length > limit) break;
    const label = child instanceof Element ? attribute(child, 'aria-label') || attribute(child, 'alt') : '';
    words += label ? ` ${label} ` : wordsIn(child, limit);
    if (words.length > limit) words = collapse(words);
  }
  return words;
}

/** @param {any} element @returns {string} */
export function nameOf(element) {
  const root = element.getRootNode();
  const labels = attribute(element, 'aria-labelledby').split(' ').map(id => id && root.getElementById?.(id)).filter(Boolean);
  const isField = /^(input|select|textarea)$/.test(element.localName);
  const fromValue = element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type) ? element.value : '';
  const name = labels.map(label => wordsIn(label, 120)).join(' ') || attribute(element, 'aria-label') || attribute(element, 'alt') || fromValue
    || (isField ? [...element.labels ?? []].map(label => wordsIn(label, 120)).join(' ') : wordsIn(element, 120)).trim()
    || attribute(element, 'title') || attribute(element, 'placeholder');
  return collapse(name).slice(0, 120);
}
