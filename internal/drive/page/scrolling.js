// What can be scrolled, and bringing an element into view as a visitor could.
import { lineage, queryAll } from './tree.js';

const SCROLLS = /^(auto|scroll)$/;

/** @param {Element | null} element null for the window @returns {{x: number, y: number}} how far a visitor can scroll it */
export function scrollRange(element) {
  const root = document.scrollingElement ?? document.documentElement;
  const box = element ?? root;
  if (!box) return { x: 0, y: 0 };
  const x = box.scrollWidth - box.clientWidth, y = box.scrollHeight - box.clientHeight;
  if (x < 2 && y < 2) return { x: 0, y: 0 };
  // The window takes its overflow from the root element, or from the body if the root leaves it alone.
  const fromBody = document.body && getComputedStyle(document.documentElement).overflow === 'visible';
  if (element === root || element === document.documentElement || (element && element === document.body && fromBody)) return { x: 0, y: 0 };
  const { overflowX, overflowY, direction } = getComputedStyle(element ?? (fromBody ? document.body : document.documentElement));
  const allows = (/** @type {string} */ overflow) => SCROLLS.test(overflow) || (!element && overflow === 'visible');
  return { x: allows(overflowX) ? x * (direction === 'rtl' ? -1 : 1) : 0, y: allows(overflowY) ? y : 0 };
}

/** @returns {Element[]} the elements that a visitor can scroll */
export function nestedScrollers() {
  return queryAll('*').filter(element => {
    if (element.clientHeight < 16 || element.clientWidth < 16) return false;
    const { x, y } = scrollRange(element);
    return (Math.abs(x) > 1 || y > 1) && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  });
}

/** @param {number} centre @param {number} from @param {number} size @param {number} offset @param {number} range @returns {number} how far to scroll */
function shiftToShow(centre, from, size, offset, range) {
  if (centre >= from + 1 && centre <= from + size - 1) return 0;
  return Math.round(Math.max(Math.min(0, range), Math.min(Math.max(0, range), offset + centre - from - size / 2)) - offset);
}

/**
 * Works out the scrolling that would show an element. Unlike scrollIntoView it leaves alone boxes whose overflow is hidden.
 * @param {Element} element @param {Map<Element | null, {x: number, y: number}>} [ranges] the ranges that are known already
 * @returns {{moves: [Element | Window, number, number][], reachable: boolean}}
 */
export function routeTo(element, ranges = new Map()) {
  const rect = element.getBoundingClientRect();
  let x = rect.left + rect.width / 2, y = rect.top + rect.height / 2;
  /** @type {[Element | Window, number, number][]} */
  const moves = [];
  for (const box of [...lineage(element).slice(1), null]) {
    const range = ranges.get(box) ?? scrollRange(box);
    ranges.set(box, range);
    if (!range.x && !range.y) continue;
    const frame = box?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
    const dx = shiftToShow(x, frame.left, frame.width, box?.scrollLeft ?? scrollX, range.x);
    const dy = shiftToShow(y, frame.top, frame.height, box?.scrollTop ?? scrollY, range.y);
    if (dx || dy) moves.push([box ?? window, dx, dy]);
    [x, y] = [x - dx, y - dy];
  }
  const reachable = Math.abs(x - innerWidth / 2) < (innerWidth + rect.width) / 2 && Math.abs(y - innerHeight / 2) < (innerHeight + rect.height) / 2;
  return { moves, reachable };
}

/** @param {Element} element @returns {boolean} whether anything was scrolled */
export function bringIntoView(element) {
  const { moves } = routeTo(element);
  for (const [box, left, top] of moves) box.scrollBy({ left, top, behavior: 'instant' });
  return moves.length > 0;
}
