// The form of a node in a snapshot, and sending only those that changed.
import { config, hashText, shorten } from './base.js';
import { withoutOrigin } from './tree.js';

/**
 * One node as the driver gets it. Each aspect is a bag of names and values.
 * @typedef {object} Row
 * @property {number} id
 * @property {string} tag
 * @property {string} dom
 * @property {string} text
 * @property {number[]} style
 * @property {string} layout
 * @property {string} motion
 * @property {string} canvas
 * @property {string} listener
 * @property {string} detail what is not compared itself, and tells the driver what the node is to a visitor
 * @property {string} flow
 * @property {number[]} children
 */

/** @param {Record<string, string | undefined>} parts @returns {string} the parts that have a value, in the order of their names */
export function bag(parts) {
  let packed = '';
  // eslint-disable-next-line no-control-regex -- these two separate the parts
  for (const name of Object.keys(parts).sort()) if (parts[name]) packed += `${name}\x01${parts[name].replace(/[\x01\x02]/g, '\ufffd')}\x02`;
  return packed;
}

/** @param {number} value @returns {number} */
export const hundredths = value => Math.round(value * 100) / 100 + 0;

/** @param {{x: number, y: number, width: number, height: number}} rect @returns {string} in the document's coordinates, which scrolling leaves alone */
export function boxOf({ x, y, width, height }) {
  return `${hundredths(x + view.x)} ${hundredths(y + view.y)} ${hundredths(width)} ${hundredths(height)}`;
}

/** The viewport at the time of a snapshot. */
export const view = { x: 0, y: 0, width: 0, height: 0 };

export function measureView() {
  Object.assign(view, { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight });
}

/** @param {DOMRect} rect @returns {boolean} */
export function inView(rect) {
  return rect.bottom >= 0 && rect.right >= 0 && rect.top <= view.height && rect.left <= view.width;
}

/** The browser shows it in a bubble that no screenshot has. @param {HTMLInputElement} field @returns {string} what the page's script finds wrong with a field */
const complaintOf = field => (field.validity?.customError ? field.validationMessage : '');

/** @param {any} element @returns {Record<string, string | undefined>} what a control or a medium holds beyond its attributes */
export function stateOf(element) {
  switch (element.localName) {
    case 'input':
      if (/^(checkbox|radio)$/.test(element.type)) return { ':checked': element.indeterminate ? 'mixed' : String(element.checked) };
      return { ':value': element.type === 'password' ? '•'.repeat(element.value.length) : shorten(withoutOrigin(element.value ?? ''), 300), ':invalid': complaintOf(element) };
    case 'textarea':
      return { ':value': shorten(element.value ?? '', 300), ':invalid': complaintOf(element) };
    case 'dialog':
      return { ':modal': element.matches(':modal') ? 'true' : '' };
    case 'select':
      return { ':value': [...element.selectedOptions ?? []].map(option => option.label).join(', ') };
    case 'img':
      return { ':image': element.naturalWidth ? `${element.naturalWidth}x${element.naturalHeight}` : 'not loaded' };
    case 'video':
    case 'audio':
      return {
        ':playback': element.error ? 'error' : `${element.paused ? 'paused' : 'playing'}${config.virtual ? ` at ${element.currentTime.toFixed(2)} s` : ''}`,
        ':volume': element.muted ? '0' : String(hundredths(element.volume)), ':rate': String(element.playbackRate),
      };
    default:
      return {};
  }
}

/** @returns {Record<string, string>} */
export function documentLayout() {
  const scroller = document.scrollingElement ?? document.documentElement;
  return { 'page size': `${scroller?.scrollWidth} ${scroller?.scrollHeight}`, scroll: `${hundredths(view.x)} ${hundredths(view.y)}` };
}

/** @returns {string} */
export function documentAddress() {
  return shorten(withoutOrigin(location.href), 300);
}

/** @type {Map<number, string>} */
let sentRows = new Map();
/** @type {Map<number, string>} */
let currentRows = new Map();
/** @type {string[]} */
let unsentRows = [];

/** @param {Row} row @param {(value: unknown) => string} stringify */
export function offerRow(row, stringify) {
  const { id, tag, dom, text, style, layout, motion, canvas, listener, detail, flow, children } = row;
  const kids = children.join();
  const signature = `${tag}\0${dom}\0${text}\0${style}\0${layout}\0${motion}\0${canvas}\0${listener}\0${detail}\0${flow}\0${kids.length > 2000 ? hashText(kids) : kids}`;
  currentRows.set(id, signature);
  if (sentRows.get(id) === signature) return;
  // Built by hand, because some pages give arrays a toJSON of their own.
  const aspects = [dom, text, '', layout, motion, canvas, listener].map(aspect => stringify(aspect)).join();
  unsentRows.push(`{"id":${id},"tag":${stringify(tag)},"aspects":[${aspects}],"style":[${style}],"detail":${stringify(detail)},"flow":${stringify(flow)},"children":[${kids}]}`);
}

/** @returns {string} the changed rows, as JSON */
export function takeRows() {
  const taken = `[${unsentRows.join()}]`;
  [sentRows, currentRows, unsentRows] = [currentRows, new Map(), []];
  return taken;
}
