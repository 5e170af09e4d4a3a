// The visible snapshot: what a visitor gets, as a flat list that owes nothing to the markup.
import { collapse, realStringify, shorten } from './base.js';
import { readCanvas } from './canvas.js';
import { watchHidden } from './changes.js';
import { adoptAttributeHandler, adoptReactHandlers } from './listeners.js';
import { bag, boxOf, documentLayout, marksOf, offerRow, stateOf } from './reading.js';
import { drawnChildren, nameOf, roleOf } from './roles.js';
import { UNREAD, attribute, focusedElement, idOf, labelOf, withoutOrigin } from './tree.js';

/** These roles take their name from their text, and can be operated or jumped to. */
const NAMED_BY_CONTENT = /^(button|link|heading|tab|menuitem\w*|option|checkbox|radio|switch|treeitem)$/;
/** These only group other things, and markup may gain or lose them unnoticed. */
const GROUPING = /^(group|list|listitem|row|rowgroup|cell|paragraph|region|main|banner|contentinfo|complementary|article|document|application|form)$/;
const BLANK = { dom: '', text: '', style: [], layout: '', motion: '', canvas: '', listener: '', marks: [], children: [] };

/** Text that reads as one piece, however many elements it is split across. @typedef {{first: Text, owner: Element, text: string, rects: DOMRect[], marks: number[], at: number}} Run */
/**
 * `gap` is what the markup has had since the run's last text: nothing, a space, or the end of a block or line.
 * @typedef {{histories: ReturnType<typeof import('./changes.js').takeHistories>, items: (import('./reading.js').Row | Run)[], run?: Run, gap: '' | ' ' | 'break', range: Range}} Survey
 */

/**
 * Within a line the distance decides, since blocks side by side look like one inline text.
 * @param {DOMRect} before @param {DOMRect} after @param {Survey['gap']} gap @returns {string | undefined} what joins two texts, if they read as one
 */
function jointBetween(before, after, gap) {
  const height = Math.min(before.height, after.height);
  if (Math.min(before.bottom, after.bottom) - Math.max(before.top, after.top) < height / 2) return gap === 'break' ? undefined : gap;
  const distance = Math.max(after.left - before.right, before.left - after.right);
  return distance < -1 || distance > height / 2 ? undefined : distance > 1 ? ' ' : '';
}

/** @param {Text} node @param {Element} owner @param {number[]} marks @param {Survey} survey */
function addText(node, owner, marks, survey) {
  if (!node.data.trim()) {
    survey.gap ||= ' ';
    return;
  }
  survey.range.selectNodeContents(node);
  const rects = [...survey.range.getClientRects()].filter(rect => rect.width && rect.height);
  if (!rects.length) return;
  const joint = survey.run && jointBetween(survey.run.rects[survey.run.rects.length - 1], rects[0], survey.gap);
  if (!survey.run || joint === undefined) survey.items.push(survey.run = { first: node, owner, text: '', rects: [], marks: [], at: 0 });
  survey.run.text += (joint ?? '') + asDrawn(node.data, owner);
  survey.run.rects.push(...rects);
  survey.run.marks.push(...marks);
  survey.run.at = Math.max(survey.run.at, survey.histories.get(node)?.changedAt ?? 0);
  survey.gap = '';
}

/** @param {string} text @param {Element} owner @returns {string} */
function asDrawn(text, owner) {
  const transform = getComputedStyle(owner).textTransform;
  if (transform === 'capitalize') return text.replace(/(?<=^|\s)\p{L}/gu, letter => letter.toUpperCase());
  return transform === 'uppercase' ? text.toUpperCase() : transform === 'lowercase' ? text.toLowerCase() : text;
}

/** A link is never followed, so where it leads is compared. One within the page is clicked instead. @param {Element} element @returns {string} */
function destinationOf(element) {
  if (!(element instanceof HTMLAnchorElement) || element.protocol === 'javascript:' || element.href.split('#')[0] === location.href.split('#')[0]) return '';
  const folder = location.href.replace(/[^/]*([?#].*)?$/, '');
  return shorten(element.href.startsWith(folder) ? `/${element.href.slice(folder.length)}` : withoutOrigin(element.href), 300);
}

/** @param {Element} element @param {string} role @returns {Record<string, string | undefined>} */
function exposedState(element, role) {
  const aria = (/** @type {string} */ name) => attribute(element, `aria-${name}`);
  const { ':image': image, ...state } = stateOf(element);
  return {
    name: NAMED_BY_CONTENT.test(role) || /^(input|select|textarea|img)$/.test(element.localName) || aria('label') || aria('labelledby') ? nameOf(element) : '',
    href: destinationOf(element),
    type: element instanceof HTMLInputElement && element.type === 'password' ? 'password' : '',
    level: role === 'heading' ? aria('level') || element.localName.slice(1) : '',
    ':checked': aria('checked'), ...state,
    ':image': image === 'not loaded' ? image : '',
    ':disabled': element.matches(':disabled') || aria('disabled') === 'true' ? 'true' : '',
    ':expanded': element.localName === 'summary' ? String(element.parentElement?.hasAttribute('open')) : aria('expanded'),
    ':selected': aria('selected') || aria('pressed'),
    ':focus': element === focusedElement() ? 'true' : '',
  };
}

/** @param {Element} element @param {number[]} inherited @param {Survey} survey */
function surveyElement(element, inherited, survey) {
  for (const name of element.getAttributeNames()) if (name.startsWith('on')) adoptAttributeHandler(element, name);
  adoptReactHandlers(element);
  const { display, visibility, opacity } = getComputedStyle(element);
  if (display === 'none' || visibility !== 'visible' || opacity === '0') watchHidden(element);
  if (display === 'none') return;
  const breaks = !/^(inline|contents)$/.test(display) || element.localName === 'br', shown = visibility === 'visible';
  const marks = [...inherited, ...marksOf(element)], label = labelOf(element);
  if (breaks) survey.gap = 'break';

  const layout = () => bag({ box: boxOf(element.getBoundingClientRect()) });
  const motion = bag(survey.histories.get(element)?.motion ?? {});
  // Its box is left out: a wrapper may move in one build where the content moves in another.
  if (motion) survey.items.push({ ...BLANK, id: idOf(motionKey(element)), tag: 'motion', label, motion, marks });
  if (opacity === '0') return;
  const role = element instanceof HTMLCanvasElement ? 'canvas' : /^(iframe|frame|video)$/.test(element.localName) ? element.localName : roleOf(element);
  if (shown && role && !GROUPING.test(role) && element.checkVisibility()) {
    survey.items.push({
      ...BLANK, id: idOf(element), tag: role, label, marks, dom: bag(exposedState(element, role)),
      // A heading's or a landmark's own box cannot be seen; its text's can.
      layout: /^(heading|navigation|table|link|alert|status)$/.test(role) ? '' : layout(),
      canvas: element instanceof HTMLCanvasElement ? bag({ '': readCanvas(element) }) : '',
    });
  }
  const closed = element instanceof HTMLDetailsElement && !element.open;
  for (const child of drawnChildren(element)) {
    if (closed && /** @type {Element} */ (child).localName !== 'summary') continue;
    if (child instanceof Text && shown) addText(child, element, marks, survey);
    else if (child instanceof Element && !UNREAD.has(child.localName)) surveyElement(child, marks, survey);
  }
  if (breaks) survey.gap = 'break';
}

/** @type {WeakMap<Element, object>} */
const motionKeys = new WeakMap();

/** An element can give both a motion row and a role row, which need ids of their own. @param {Element} element @returns {object} */
function motionKey(element) {
  const key = motionKeys.get(element) ?? {};
  motionKeys.set(element, key);
  return key;
}

/** @param {Run} run @returns {import('./reading.js').Row} */
function rowOfRun({ first, owner, text, rects, marks, at }) {
  const x = Math.min(...rects.map(rect => rect.left)), y = Math.min(...rects.map(rect => rect.top));
  const box = { x, y, width: Math.max(...rects.map(rect => rect.right)) - x, height: Math.max(...rects.map(rect => rect.bottom)) - y };
  return {
    ...BLANK, id: idOf(first), tag: 'text', label: labelOf(owner), marks: [...new Set(marks)],
    text: bag({ '': shorten(collapse(text), 2000) }), layout: bag({ box: boxOf(box) }), motion: bag({ 'time of change': at ? `${at} ms` : '' }),
  };
}

/** @param {Survey['histories']} histories @returns {number} the id of the document's row */
export function readVisibly(histories) {
  /** @type {Survey} */
  const survey = { histories, items: [], gap: '', range: document.createRange() };
  if (document.documentElement) surveyElement(document.documentElement, [], survey);
  const rows = survey.items.map(item => ('rects' in item ? rowOfRun(item) : item));
  for (const row of rows) offerRow(row, realStringify);
  offerRow({
    ...BLANK, id: idOf(document), tag: '#document', children: rows.map(({ id }) => id), layout: bag(documentLayout()),
    text: bag({ title: document.title, 'between checkpoints': histories.get(document)?.passingText }),
    motion: bag(histories.get(document)?.motion ?? {}),
  }, realStringify);
  return idOf(document);
}
