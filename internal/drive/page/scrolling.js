// What can be scrolled, and bringing an element into view as a visitor could.
import { UNREAD, lineage, queryAll, shadowOf } from './tree.js';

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

/** @param {CSSStyleDeclaration} style @param {DOMRect} rect @param {DOMRect} frame @returns {boolean} whether a sticky element has reached an edge that it sticks to */
function isStuck(style, rect, frame) {
  const distances = { top: rect.top - frame.top, bottom: frame.bottom - rect.bottom, left: rect.left - frame.left, right: frame.right - rect.right };
  // The slack is for the scroller's padding.
  return Object.entries(distances).some(([edge, distance]) => distance <= parseFloat(style.getPropertyValue(edge)) + 32);
}

/** @param {Element | null} scroller @param {DOMRect} frame @returns {DOMRect[]} the boxes that stay where they are while it scrolls */
function pinnedBoxes(scroller, frame) {
  /** @type {DOMRect[]} */
  const boxes = [];
  const around = new Set(lineage(scroller));
  /** @param {ParentNode | undefined} parent @param {boolean} parentPinned */
  function search(parent, parentPinned) {
    for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) {
      if (UNREAD.has(child.localName)) continue;
      const style = getComputedStyle(child);
      if (style.display === 'none' || style.opacity === '0') continue;
      let pinned = !around.has(child) && (parentPinned || style.position === 'fixed' || style.position === 'sticky');
      if (pinned) {
        const rect = child.getBoundingClientRect();
        pinned = parentPinned || style.position === 'fixed' || isStuck(style, rect, frame);
        // A layer with no size, or with that of the screen, only holds what is seen.
        const onlyHolds = !rect.width || !rect.height || rect.width > frame.width * 0.9 && rect.height > frame.height * 0.9 || style.visibility !== 'visible';
        if (pinned && !onlyHolds) {
          boxes.push(rect);
          continue;
        }
      }
      search(child, pinned);
      search(shadowOf(child), pinned);
    }
  }
  search(document, false);
  return boxes.filter(box => box.right > frame.left && box.left < frame.right && box.bottom > frame.top && box.top < frame.bottom);
}

/** @param {number[][]} spans @param {number} from @param {number} to @returns {number[]} how much lies before and after the longest stretch that no span covers */
function aroundClearStretch(spans, from, to) {
  // What runs along the way, as a side bar does, hides the same at every step.
  const bars = spans.filter(([start, end]) => Math.min(end, to) - Math.max(start, from) < (to - from) * 2 / 3).sort((a, b) => a[0] - b[0]);
  let best = [from, from], at = from;
  for (const [start, end] of [...bars, [to, to]]) {
    if (start - at > best[1] - best[0]) best = [at, start];
    at = Math.max(at, end);
  }
  return [Math.ceil(best[0] - from), Math.ceil(to - best[1])];
}

/**
 * @param {Element | null} element null for the window @param {boolean} withCovers whether to search the document for what covers its edges
 * @returns {object} its range, its size without scrollbars, and how much of each edge is covered
 */
export function scrollport(element, withCovers) {
  const box = element ?? document.scrollingElement ?? document.documentElement, corner = element?.getBoundingClientRect() ?? { x: 0, y: 0 };
  const [width, height] = [Math.min(box?.clientWidth || innerWidth, innerWidth), Math.min(box?.clientHeight || innerHeight, innerHeight)];
  const frame = new DOMRect(corner.x + (element?.clientLeft ?? 0), corner.y + (element?.clientTop ?? 0), width, height);
  const range = scrollRange(element), boxes = withCovers && (range.x || range.y) ? pinnedBoxes(element, frame) : [];
  const [top, bottom] = aroundClearStretch(boxes.map(rect => [rect.top, rect.bottom]), frame.top, frame.bottom);
  const sides = aroundClearStretch(boxes.map(rect => [rect.left, rect.right]), frame.left, frame.right);
  const [start, end] = range.x < 0 ? sides.reverse() : sides;
  return { rangeX: range.x, rangeY: range.y, width, height, top, bottom, start, end };
}

/** @param {number} centre @param {number} from @param {number} size @param {number} offset @param {number} range @returns {number} how far to scroll */
function shiftToShow(centre, from, size, offset, range) {
  if (centre >= from + 1 && centre <= from + size - 1) return 0;
  return Math.round(Math.max(Math.min(0, range), Math.min(Math.max(0, range), offset + centre - from - size / 2)) - offset);
}

/** @param {Element} element @param {number} x @param {number} y @returns {boolean} whether a fixed or sticky bar lies over it at a point, and scrolling would part them */
function isBehindBar(element, x, y) {
  const own = lineage(element), over = lineage(document.elementFromPoint(x, y));
  if (own.includes(over[0]) || over.includes(element)) return false;
  const isPinned = (/** @type {Element} */ box) => /^(fixed|sticky)$/.test(getComputedStyle(box).position);
  return !own.some(isPinned) && over.some(box => isPinned(box) && box.getBoundingClientRect().height < innerHeight / 2);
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
    // With no room around the middle, the element is brought there.
    const [top, height] = !box && !moves.length && isBehindBar(element, x, y) ? [frame.height / 2, 0] : [frame.top, frame.height];
    const dy = shiftToShow(y, top, height, box?.scrollTop ?? scrollY, range.y);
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
