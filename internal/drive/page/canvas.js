// Reading what canvases show, WebGL ones included, and noticing when a page starts one afresh.
import { apply, hook, realm } from './base.js';

/** Set when a page clears the whole of a 2D canvas, which drops whatever the browser had yet to draw on it. */
export const wiped = { canvas: false };

export function installCanvas() {
  hook(realm.CanvasRenderingContext2D?.prototype, 'clearRect', (original, context, args) => {
    const result = apply(original, context, args), [x, y, width, height] = args;
    wiped.canvas ||= x === 0 && y === 0 && width >= context.canvas.width && height >= context.canvas.height;
    return result;
  });
}

const RealOffscreenCanvas = OffscreenCanvas;
/** @type {OffscreenCanvasRenderingContext2D | null} */
let scratch = null;

/** @param {HTMLCanvasElement} canvas @returns {string} its size, how much of it is painted, its mean colour and a hash of its pixels */
export function readCanvas(canvas) {
  const { width, height } = canvas;
  if (!width || !height) return 'empty';
  // A copy is read, because asking the page's canvas for a context would decide its kind.
  if (scratch?.canvas.width !== width || scratch.canvas.height !== height) {
    scratch = new RealOffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  }
  let pixels;
  try {
    if (!scratch) return `${width}x${height}, too large to read`;
    scratch.globalCompositeOperation = 'copy';
    scratch.drawImage(canvas, 0, 0);
    pixels = new Int32Array(scratch.getImageData(0, 0, width, height).data.buffer);
  } catch {
    scratch = null;
    return `${width}x${height}, holds another origin's pixels, so only screenshots compare it`;
  }
  let hash = 0, painted = 0, red = 0, green = 0, blue = 0;
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i];
    if (!pixel) continue;
    hash = Math.imul(hash ^ pixel, 0x9e3779b1) + i | 0;
    hash ^= hash >>> 15;
    painted++;
    red += pixel & 255;
    green += pixel >>> 8 & 255;
    blue += pixel >>> 16 & 255;
  }
  if (!painted) return `${width}x${height}, blank`;
  const mean = [red, green, blue].map(sum => Math.round(sum / painted)).join(' ');
  return `${width}x${height}, ${Math.ceil(100 * painted / pixels.length)}% painted, mean rgb(${mean}), #${(hash >>> 0).toString(36)}`;
}
