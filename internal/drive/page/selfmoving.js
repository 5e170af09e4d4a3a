// What the browser moves on the real clock: pictures at data: and blob: addresses, a progress bar with no value, and a player's controls.
// Each is held still for the screenshot, and how it would move is compared as motion. The proxy does the same for pictures from the network.
import { apply, config, hashText, hookProperty, realm } from './base.js';
import { RealTextDecoder, embeddedAt } from './blobs.js';
import { describeBytes } from './notes.js';
import { adoptedSheets } from './rules.js';
import { everPlayed } from './sound.js';
import { queryAll } from './tree.js';

const PICTURE_PROPERTIES = ['backgroundImage', 'maskImage', 'content', 'listStyleImage', 'borderImageSource'];
const EMBEDDED = /url\("((?:data|blob):(?:[^"\\]|\\.)*)"\)/g;
const SMIL_TAG = /<(\/?(?:\w+:)?)(animate\w*|set)\b/g;
const RASTER_ANIMATIONS = Object.entries({ GIF: /^GIF8[^]*?!\u00f9[^]*?\0!\u00f9/, PNG: /^.PNG(?:(?!IDAT)[^]){0,4096}acTL/, WebP: /^RIFF[^]{4}WEBP[^]{0,4096}?ANIM/, AVIF: /^[^]{4}ftypavis/ });
const realAnimate = realm.Element?.prototype.animate;

/** @typedef {{description: string, still?: string}} MovingPicture */
/** @type {Map<string, MovingPicture | undefined>} */
const movingPictures = new Map();

/** @param {{type: string, bytes: Uint8Array}} file @returns {MovingPicture | undefined} */
function animationIn({ type, bytes }) {
  const isSvg = type.includes('svg'), text = new RealTextDecoder(isSvg ? 'utf-8' : 'latin1').decode(bytes);
  if (!isSvg) {
    const format = RASTER_ANIMATIONS.find(([, signs]) => signs.test(text))?.[0];
    return format ? { description: `${format}, ${describeBytes(bytes)}` } : undefined;
  }
  const end = text.lastIndexOf('</svg');
  if (end < 0 || text.search(SMIL_TAG) < 0 && !text.includes('keyframes')) return undefined;
  const still = `${text.slice(0, end).replace(SMIL_TAG, '<$1stilled-$2')}<style>* { animation-play-state: paused !important }</style>${text.slice(end)}`;
  return { description: `SVG, ${describeBytes(bytes)}`, still: `url("data:image/svg+xml,${encodeURIComponent(still)}")` };
}

/** @param {string} address @returns {MovingPicture | undefined} */
function movingPictureAt(address) {
  if (!/^(data:image\/(?!jpeg)|blob:)/i.test(address)) return undefined;
  const key = hashText(address);
  if (!movingPictures.has(key)) {
    const file = embeddedAt(address);
    movingPictures.set(key, file && animationIn(file));
  }
  return movingPictures.get(key);
}

/** The moving pictures of one box, and the styles that put still ones in their place. @typedef {{descriptions: string[], stills: Record<string, string>}} Pictures */

/** @param {CSSStyleDeclaration} computed @returns {Pictures | undefined} */
export function picturesInStyle(computed) {
  /** @type {Pictures} */
  const found = { descriptions: [], stills: {} };
  for (const property of PICTURE_PROPERTIES) {
    /** @type {string} */
    const value = /** @type {any} */ (computed)[property];
    const held = value.replace(EMBEDDED, (whole, address) => {
      const picture = movingPictureAt(address.replace(/\\([\da-f]{1,2}) ?|\\(.)/g, (/** @type {string} */ _escape, /** @type {string} */ code, /** @type {string} */ letter) =>
        letter ?? String.fromCharCode(parseInt(code, 16))));
      if (picture) found.descriptions.push(picture.description);
      return picture?.still ?? whole;
    });
    if (held !== value) found.stills[property] = held;
  }
  return found.descriptions.length ? found : undefined;
}

/** @param {Element} element @returns {Pictures | undefined} */
function pictureOfImage(element) {
  const { localName, currentSrc, src, href } = /** @type {any} */ (element), picture = movingPictureAt(String(currentSrc ?? href?.baseVal ?? src ?? ''));
  return picture && { descriptions: [picture.description], stills: picture.still && localName === 'img' ? { content: picture.still } : {} };
}

/** @type {{element: Element, pseudoElement?: string, stills: Record<string, string>}[]} */
let toHold = [];

/**
 * Says how an element moves by itself, and has it held still for the next screenshot.
 * @param {Element} element @param {Record<string, Pictures | undefined> | undefined} styled by pseudo-element, or '' for the element's own
 * @returns {Record<string, string> | undefined}
 */
export function ownMotionOf(element, styled) {
  if (element.localName === 'progress' && element.matches(':indeterminate')) return { 'progress bar': `moving to and fro, in the colour ${getComputedStyle(element).accentColor}` };
  const isImage = element.localName === 'img' || element.localName === 'image' || element.localName === 'input' && element.hasAttribute('src');
  if (!styled && !isImage) return undefined;
  const descriptions = [];
  for (const [pseudo, pictures] of [['', isImage ? pictureOfImage(element) : undefined], ...Object.entries(styled ?? {})]) {
    if (typeof pictures !== 'object') continue;
    descriptions.push(...pictures.descriptions);
    toHold.push({ element, pseudoElement: String(pseudo) || undefined, stills: pictures.stills });
  }
  return descriptions.length ? { 'animated picture': descriptions.join('; ') } : undefined;
}

/** @type {(() => void)[]} */
const releases = [];

/** @param {Node} root @param {string} rule */
function adoptUntilReleased(root, rule) {
  const sheet = new CSSStyleSheet(), sheets = adoptedSheets(/** @type {Document} */ (root));
  sheet.replaceSync(rule);
  sheets.push(sheet);
  releases.push(() => sheets.includes(sheet) && sheets.splice(sheets.indexOf(sheet), 1));
}

/** It comes after the snapshot, which must read the page's own styles. @returns {boolean} whether there is anything to release */
export function holdSelfMoving() {
  if (toHold.length && !config.virtual) adoptUntilReleased(document, ':root { image-animation: stopped }');
  for (const { element, pseudoElement, stills } of toHold) {
    // An animation changes a style without a mutation or a transition.
    const animation = apply(realAnimate, element, [[stills, stills], { pseudoElement, duration: 1, fill: 'both' }]);
    releases.push(() => animation.cancel());
  }
  toHold = [];
  const restless = queryAll('progress:indeterminate, audio[controls], video[controls]').filter(element => !(element instanceof HTMLMediaElement) || everPlayed.has(element));
  for (const root of new Set(restless.map(element => element.getRootNode()))) {
    const hasPlayer = restless.some(element => element.localName !== 'progress');
    adoptUntilReleased(root, `progress:indeterminate { appearance: none !important } ${hasPlayer ? '::-webkit-media-controls { opacity: 0 !important }' : ''}`);
  }
  return releases.length > 0;
}

export function releaseSelfMoving() {
  for (const release of releases.splice(0)) release();
}

/**
 * Stops GIFs and the caret for good. A GIF that plays at all, even between screenshots, can keep a frame that is drawn on request from ever ending.
 * A caret that is stopped anew for each screenshot is painted anew, so that the last screenshot could never serve again.
 * The sheet steps aside whenever a script looks at the document's sheets.
 */
export function stopRealTimeMotion() {
  const sheets = adoptedSheets(document), sheet = new CSSStyleSheet(), soon = queueMicrotask.bind(realm);
  sheet.replaceSync(':root { image-animation: stopped; caret-animation: manual }');
  const adopt = () => void (sheets.includes(sheet) || sheets.push(sheet));
  /** @type {import('./base.js').Hook} */
  const stepAside = (original, self, args) => {
    if (sheets.includes(sheet)) sheets.splice(sheets.indexOf(sheet), 1);
    soon(adopt);
    return apply(original, self, args);
  };
  hookProperty(Document.prototype, 'adoptedStyleSheets', { get: stepAside, set: stepAside });
  adopt();
}
