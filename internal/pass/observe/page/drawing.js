// Canvas contexts, what is drawn with them, and shaders.
import { afterCall, apply, hook, now, quietly, realm } from './lent.js';
import { triggerNow, withScheduler } from './causes.js';
import { log, logUnexplained } from './records.js';
import { callStack } from './stacks.js';
import { MAX_GAP_MS } from './writes.js';

/** @typedef {import('./stacks.js').Call} Call */
/**
 * @typedef {object} Surface
 * @property {any} canvas
 * @property {string} type
 * @property {Call[]} made the stack of getContext
 * @property {Call[]} stack the first drawing call of an early frame, since the very first may only paint a background
 * @property {boolean} onlyClears
 * @property {number} frames
 * @property {number} first
 * @property {number} last
 * @property {number} since when the unbroken run of frames that ends at last began
 * @property {string} trigger
 * @property {boolean} logged
 */

const DRAWS_2D = ['clearRect', 'fillRect', 'strokeRect', 'fill', 'stroke', 'fillText', 'strokeText', 'drawImage', 'putImageData', 'transferFromImageBitmap'];
const DRAWS_GL = ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced', 'drawRangeElements'];
const SETTLED_FRAME = 2, MAX_SHADER_LENGTH = 1 << 18;

/** @type {WeakMap<object, Surface>} */
const surfaces = new WeakMap();
/** Surfaces that have been drawn on and whose canvas is not in the document. @type {Set<Surface>} */
const unplaced = new Set();
/** Canvases that were handed to an OffscreenCanvas, with the call. @type {Map<object, {canvas: Element, stack: Call[], drawn: boolean}>} */
const handedOver = new Map();

/** @param {Surface} surface */
function logSurface(surface) {
  if (surface.logged || !(surface.canvas instanceof Element)) return;
  if (!surface.canvas.isConnected) return void (unplaced.size < 500 && unplaced.add(surface));
  surface.logged = true;
  unplaced.delete(surface);
  log('effect', surface.canvas, 'drawing', () => ({
    mechanism: surface.type.includes('webgl') ? 'webgl' : 'canvas', name: surface.type, at: surface.first, otherStack: surface.made,
  }), record => {
    const { frames, last, since, stack, trigger } = surface;
    Object.assign(record, { stack, trigger, durationMs: last - since, ongoing: last > since && now() - last <= MAX_GAP_MS, details: { frames: String(frames) } });
  });
}

/** @param {Surface} surface @param {boolean} clears whether it is WebGL's clear, which says less than a drawing call */
function noteDrawing(surface, clears) {
  const time = now(), isNewFrame = time !== surface.last;
  if (!isNewFrame && (clears || !surface.onlyClears || surface.frames > SETTLED_FRAME)) return;
  if (isNewFrame) {
    if (!surface.frames++) surface.first = time;
    if (time - surface.last > MAX_GAP_MS) surface.since = time;
    surface.last = time;
  }
  if (surface.frames <= SETTLED_FRAME) Object.assign(surface, { stack: withScheduler(callStack()), trigger: triggerNow(), onlyClears: clears });
  logSurface(surface);
}

/** @param {any} owner @param {any[]} args @param {any} context */
function noteContext(owner, [type], context) {
  if (!context || surfaces.has(context)) return;
  const made = withScheduler(callStack()), transfer = handedOver.get(owner), canvas = transfer?.canvas ?? owner;
  if (!made.length) return;
  if (transfer) transfer.drawn = true;
  surfaces.set(context, { canvas, type: String(type), made, stack: made, onlyClears: false, frames: 0, first: 0, last: -Infinity, since: 0, trigger: '', logged: false });
  log('context', canvas, '', () => ({ name: String(type), stack: made }));
}

/** @param {WebGLRenderingContext} gl @param {any[]} args */
function noteShader(gl, [shader, text]) {
  if (typeof text !== 'string') return;
  const name = gl.getShaderParameter(shader, gl.SHADER_TYPE) === gl.VERTEX_SHADER ? 'vertex' : 'fragment';
  log('shader', surfaces.get(gl)?.canvas ?? gl.canvas, name + text,
    () => ({ name, text: text.slice(0, MAX_SHADER_LENGTH), truncated: text.length > MAX_SHADER_LENGTH, stack: withScheduler(callStack()) }));
}

export function surveyDrawing() {
  unplaced.forEach(logSurface);
  for (const { canvas, stack, drawn } of handedOver.values()) {
    if (!drawn) logUnexplained(canvas, 'it was handed to an OffscreenCanvas that this document does not draw on, and workers are not observed', stack);
  }
}

export function installDrawing() {
  for (const kind of [HTMLCanvasElement, OffscreenCanvas]) afterCall(kind.prototype, 'getContext', noteContext);
  afterCall(HTMLCanvasElement.prototype, 'transferControlToOffscreen', (canvas, _args, offscreen) => handedOver.set(offscreen, { canvas, stack: callStack(), drawn: false }));
  /** @param {string} kind @param {string[]} names */
  const watch = (kind, names) => names.forEach(name => hook(realm[kind]?.prototype, name, (original, context, args) => {
    const surface = surfaces.get(context);
    if (surface && (surface.last !== now() || surface.onlyClears)) quietly(() => noteDrawing(surface, name === 'clear'));
    return apply(original, context, args);
  }));
  for (const kind of ['CanvasRenderingContext2D', 'OffscreenCanvasRenderingContext2D', 'ImageBitmapRenderingContext']) watch(kind, DRAWS_2D);
  for (const kind of ['WebGLRenderingContext', 'WebGL2RenderingContext']) {
    watch(kind, [...DRAWS_GL, 'clear']);
    afterCall(realm[kind]?.prototype, 'shaderSource', noteShader);
  }
}
