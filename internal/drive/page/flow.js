// A node's children in order, with the place of each piece of text. It lets the driver read text apart from its markup.
import { collapse, shorten } from './base.js';
import { hundredths } from './reading.js';
import { UNREAD } from './tree.js';

/** @type {Range | undefined} */
let range;

/** @param {Text} node @param {{x: number, y: number}} origin @returns {string} its box and, if it has several lines, those of its first and last */
function measureText(node, origin) {
  range ??= document.createRange();
  // Which side of a tag a space stands on is a matter of markup.
  range.setStart(node, node.data.length - node.data.trimStart().length);
  range.setEnd(node, node.data.trimEnd().length);
  const lines = [...range.getClientRects()].filter(rect => rect.width && rect.height);
  const rects = lines.length > 1 ? [range.getBoundingClientRect(), lines[0], lines[lines.length - 1]] : lines;
  return rects.map(({ x, y, width, height }) => [x - origin.x, y - origin.y, width, height].map(hundredths).join(' ')).join(' ');
}

/**
 * Packs the children as a bag: e for an element, u for one that is not read, s for a space, and t for a text.
 * A text is "changed at|boxes|text". It is empty where all children are elements.
 * @param {Node} parent
 * @param {{x: number, y: number} | undefined} origin what boxes are measured from, or nothing where nothing is drawn
 * @param {import('./changes.js').Histories} histories
 * @returns {string}
 */
export function readFlow(parent, origin, histories) {
  let flow = '', plain = true;
  for (let child = parent.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === Node.ELEMENT_NODE) {
      const unread = UNREAD.has(/** @type {Element} */ (child).localName);
      flow += unread ? 'u\x01\x02' : 'e\x01\x02';
      plain &&= !unread;
    } else if (child.nodeType === Node.TEXT_NODE && origin && /** @type {Text} */ (child).data) {
      const text = /** @type {Text} */ (child);
      // eslint-disable-next-line no-control-regex -- these two separate the parts
      const words = shorten(collapse(text.data), 2000).replace(/[\x01\x02]/g, '\ufffd');
      plain = false;
      if (/^\s/.test(text.data)) flow += 's\x01\x02';
      if (!words.trim()) continue;
      flow += `t\x01${histories.get(text)?.changedAt ?? 0}|${measureText(text, origin)}|${words}\x02`;
      if (/\s$/.test(text.data)) flow += 's\x01\x02';
    }
  }
  return plain ? '' : flow;
}
