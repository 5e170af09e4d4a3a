// The facts by which the driver may decline a control: its link, its form and its wording.
import { collapse } from './base.js';
import { NATIVE_CONTROLS } from './aiming.js';
import { handlersOn } from './listeners.js';
import { drawnChildren, nameOf, wordsIn } from './roles.js';
import { UNREAD, attribute, lineage } from './tree.js';

const SHORT_WORDING = 80, LONG_WORDING = 200, SHORT_ANSWER = 24;
const OWN_WORDING = `${NATIVE_CONTROLS}, [role=button], [role=link], [role^=menuitem], [role=option]`;
const DIALOGS = 'dialog, [role=dialog], [role=alertdialog], [popover]';

/** @param {Element} element @returns {boolean} */
const hearsPresses = element => handlersOn(element).some(({ type }) => /click|(mouse|pointer)(down|up)|touch/.test(type));

/** @param {Node} node @param {string} [without] a selector for what to leave out @returns {string} its text, with a space at each tag */
function spacedWords(node, without) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || UNREAD.has(node.localName) || (without && node.matches(without))) return '';
  let words = '';
  for (const child of drawnChildren(node)) if (words.length <= LONG_WORDING) words = collapse(`${words} ${spacedWords(child, without)}`);
  return words;
}

/** An icon says what it does only in its markup. @param {Element} element @param {boolean} worded @returns {string[]} */
function iconWording(element, worded) {
  const parts = worded ? [] : [element, ...[...element.querySelectorAll('*')].slice(0, 6)];
  const file = (/** @type {string} */ address) => (address.startsWith('data:') ? '' : address.slice(address.lastIndexOf('/') + 1));
  return parts.flatMap(part => [
    ['id', 'class', 'name', 'icon', 'data-icon', 'data-testid', 'title'].map(name => attribute(part, name)).join(' '),
    part.matches('img, use, input') ? ['src', 'href', 'xlink:href'].map(name => file(attribute(part, name))).join(' ') : '',
    ...['::before', '::after'].map(which => /^"(.*)"$/.exec(getComputedStyle(part, which).content)?.[1] ?? ''),
  ]);
}

/** @param {Element} element @param {number} depth how far out it lies from the spot @returns {string[]} */
function wordingOf(element, depth) {
  if (element === document.body || element === document.documentElement) return [];
  const isOwn = element.matches(OWN_WORDING), listens = hearsPresses(element);
  if (depth > 1 && !isOwn && !listens && !element.matches('[role], [tabindex], [data-action]')) return [];
  const wording = [], alone = isOwn || !element.querySelector(OWN_WORDING);
  const words = alone ? collapse(wordsIn(element, LONG_WORDING)) : '';
  // The text of a wide container, or of a neighbouring control, says nothing about this spot.
  if (isOwn || (alone && (words.length <= SHORT_WORDING || (listens && (!depth || words.length <= LONG_WORDING))))) {
    wording.push(nameOf(element), words.slice(0, LONG_WORDING), element.childElementCount ? spacedWords(element).slice(0, LONG_WORDING) : '');
  }
  wording.push(...['aria-label', 'title', 'alt', 'data-action'].map(name => attribute(element, name)));
  if (isOwn || depth === 0 || (listens && alone)) wording.push(...iconWording(element, /\p{L}.*\p{L}/u.test(words) || !alone));
  return wording;
}

/** @param {Element[]} line an element and those around it @param {Map<Element, string[]>} containers @returns {string[]} whatever speaks for the first */
function wordingAlong(line, containers) {
  return line.flatMap((element, depth) => {
    if (depth <= 1) return wordingOf(element, depth);
    if (!containers.has(element)) containers.set(element, wordingOf(element, depth));
    return containers.get(element) ?? [];
  });
}

/** @param {Element[]} line @returns {string} what a short answer such as "Yes" would be the answer to */
function questionAlong(line) {
  const dialog = line.find(element => element.matches(DIALOGS));
  if (dialog) return `${attribute(dialog, 'aria-label')} ${spacedWords(dialog, 'button, [role=button]')}`.slice(0, LONG_WORDING).trim();
  for (const box of line.slice(1, 4)) {
    if (box === document.body || box.childElementCount > 8) break;
    const words = spacedWords(box, OWN_WORDING);
    if (words) return words.length <= LONG_WORDING ? words : '';
  }
  return '';
}

/**
 * What acting on an element would set off. A press goes to everything around it, so all of that is read.
 * @param {Element} hit the innermost element that the pointer or the key reaches
 * @param {Map<Element, string[]>} [containers] what earlier calls have read, if the page has not run since
 */
export function factsOf(hit, containers = new Map()) {
  const line = lineage(hit);
  const label = /** @type {HTMLLabelElement | undefined} */ (line.find(element => element instanceof HTMLLabelElement));
  if (label?.control && !line.includes(label.control)) line.unshift(label.control);
  /** @type {any} */
  const field = line.find(element => element.matches('button, input, select, textarea'));
  const link = line.find(element => element.matches('a[href], area[href], a[*|href]'));
  const form = field?.form ?? line.find(element => element instanceof HTMLFormElement);
  // A list that keeps the focus itself passes Enter on to its current item.
  const current = /** @type {Document} */ (hit.getRootNode()).getElementById?.(attribute(hit, 'aria-activedescendant'));
  const wording = [...new Set([...wordingAlong(line, containers), current ? nameOf(current) : ''].map(collapse).filter(Boolean))];
  return {
    page: location.href,
    href: link ? URL.parse(attribute(link, 'href') || attribute(link, 'xlink:href'), document.baseURI)?.href ?? '' : '',
    target: link ? attribute(link, 'target') || (document.querySelector('base[target]')?.getAttribute('target') ?? '') : '',
    download: Boolean(link?.hasAttribute('download')),
    tag: field?.localName ?? '',
    type: field?.type ?? '',
    fieldNames: field ? [nameOf(field), ...['name', 'id', 'autocomplete', 'placeholder'].map(name => attribute(field, name))].join('\n') : '',
    inForm: Boolean(form),
    formHasPassword: Boolean(form?.querySelector('input[type=password]')),
    isFrame: hit.localName === 'iframe',
    wording: wording.join('\n'),
    question: !link && wording[0]?.length <= SHORT_ANSWER ? questionAlong(line) : '',
  };
}
