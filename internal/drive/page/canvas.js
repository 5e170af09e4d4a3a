// Reading what canvases show, WebGL ones included.
import { apply, config, hook, inWindow, realm } from './base.js';
import { GRID_MS, clock } from './time.js';

/** Drawing in software is slow, so a loop that keeps repainting a large canvas runs as it would on a slow device. */
const LARGE_CANVAS = 100_000;
// The pause stays under half a second, past which animation libraries take a gap for a sleeping tab and skip it.
const GL_PACE = { fullRateFrames: 6, pause: GRID_MS * 3 }, FLAT_PACE = { fullRateFrames: 64, pause: GRID_MS / 2 };
/** @type {WeakMap<object, {frames: number, at: number}>} */
const repaints = new WeakMap();
/** @type {WeakMap<object, {keeps: boolean, drawnAt: number}>} */
const glStates = new WeakMap();

/** @param {{width: number, height: number}} canvas @param {typeof GL_PACE} pace */
function noteRepaint(canvas, { fullRateFrames, pause }) {
  if (canvas.width * canvas.height < LARGE_CANVAS) return;
  const last = repaints.get(canvas) ?? { frames: 0, at: -1 };
  const frames = clock.now - last.at > pause ? 1 : last.frames + Number(clock.now !== last.at);
  repaints.set(canvas, { frames, at: clock.now });
  if (frames > fullRateFrames) clock.drawingPause = Math.max(clock.drawingPause, pause);
}

/** @type {import('./base.js').Hook} */
function wipe(original, context, args) {
  if (args[2] * args[3] * 16 >= LARGE_CANVAS) noteRepaint(context.canvas, FLAT_PACE);
  return apply(original, context, args);
}

/**
 * A WebGL canvas can be read at any time only if its buffer is preserved. The browser
 * then no longer clears it between frames, so that is done here, before each frame's first drawing.
 * @type {import('./base.js').Hook}
 */
function draw(original, gl, args) {
  const state = glStates.get(gl);
  const frame = config.virtual ? clock.now : Number(inWindow && document.timeline.currentTime);
  if (state && state.drawnAt !== frame && !gl.getParameter(gl.FRAMEBUFFER_BINDING)) {
    if (!state.keeps && state.drawnAt >= 0) clearAsBrowserWould(gl);
    state.drawnAt = frame;
    noteRepaint(gl.canvas, GL_PACE);
  }
  return apply(original, gl, args);
}

/** @type {Map<Function, Function>} */
const realClears = new Map();

/** @param {WebGLRenderingContext} gl */
function clearAsBrowserWould(gl) {
  const [colour, depth, stencil, colourMask, depthMask, stencilMask, scissors] = [gl.COLOR_CLEAR_VALUE, gl.DEPTH_CLEAR_VALUE,
    gl.STENCIL_CLEAR_VALUE, gl.COLOR_WRITEMASK, gl.DEPTH_WRITEMASK, gl.STENCIL_WRITEMASK, gl.SCISSOR_TEST].map(name => gl.getParameter(name));
  /** @param {any} c @param {number} d @param {number} s @param {any} cm @param {boolean} dm @param {number} sm @param {boolean} cut */
  const set = (c, d, s, cm, dm, sm, cut) => {
    gl.clearColor(c[0], c[1], c[2], c[3]);
    gl.clearDepth(d);
    gl.clearStencil(s);
    gl.colorMask(cm[0], cm[1], cm[2], cm[3]);
    gl.depthMask(dm);
    gl.stencilMaskSeparate(gl.FRONT, sm);
    gl[cut ? 'enable' : 'disable'](gl.SCISSOR_TEST);
  };
  set([0, 0, 0, 0], 1, 0, [true, true, true, true], true, 0xffffffff, false);
  apply(/** @type {Function} */ (realClears.get(gl.constructor)), gl, [gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT]);
  set(colour, depth, stencil, colourMask, depthMask, stencilMask, scissors);
}

export function installCanvas() {
  for (const kind of ['HTMLCanvasElement', 'OffscreenCanvas']) {
    hook(realm[kind]?.prototype, 'getContext', (original, canvas, args) => {
      if (!/webgl/.test(args[0])) return apply(original, canvas, args);
      const gl = apply(original, canvas, [args[0], { ...args[1], preserveDrawingBuffer: true }]);
      if (gl && !glStates.has(gl)) glStates.set(gl, { keeps: Boolean(args[1]?.preserveDrawingBuffer), drawnAt: -1 });
      return gl;
    });
  }
  for (const kind of config.virtual ? ['CanvasRenderingContext2D', 'OffscreenCanvasRenderingContext2D'] : []) {
    for (const name of ['clearRect', 'fillRect']) hook(realm[kind]?.prototype, name, wipe);
  }
  for (const kind of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext].filter(Boolean)) {
    realClears.set(kind, kind.prototype.clear);
    for (const name of ['clear', 'drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced', 'drawRangeElements']) hook(kind.prototype, name, draw);
    hook(kind.prototype, 'getContextAttributes', (original, gl) => {
      const attributes = apply(original, gl, []);
      return attributes && { ...attributes, preserveDrawingBuffer: glStates.get(gl)?.keeps ?? attributes.preserveDrawingBuffer };
    });
  }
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
