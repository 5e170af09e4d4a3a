// WebGL under page time. It is drawn in software, so a frame that the next one replaces unseen is not drawn at all.
// Calls are held from a frame's first drawing on, and carried out in their order when anything could tell.
import { apply, config, construct, getOwnPropertyDescriptor, hook, hookConstructor, hookProperty, inWindow, realm } from './base.js';
import { GRID_MS, clock } from './time.js';

const LARGE_CANVAS = 100_000;
// A loop whose frames must all be drawn runs as on a slow device. The pause stays under half
// a second, past which animation libraries take a gap for a sleeping tab and skip it.
const FULL_RATE_FRAMES = 6, SLOW_FRAME_MS = GRID_MS * 3;

const DRAWS = /^(clear$|clearBuffer|draw(Arrays|Elements|Range)|multiDraw)/;
/** These return nothing, and take nothing that could change later but arrays. */
const HOLDABLE = new RegExp('^(activeTexture|bind|blend|buffer(Sub)?Data|clear|colorMask|cullFace|depth|disable|draw|enable|flush|frontFace|'
  + 'invalidate|lineWidth|multiDraw|pixelStorei|polygonOffset|scissor|stencil|texParameter|uniform|useProgram|vertexAttrib|viewport)');
/** No held call changes what these answer. */
const INDEPENDENT = /^(create|get(Uniform|Attrib)Location|getExtension|getSupportedExtensions|getContextAttributes|isContextLost)/;

/** @typedef {{original: Function, self: object, args: any[], frame: number, draws: boolean, onScreen: boolean}} Call */
/** @typedef {{gl: WebGLRenderingContext, keeps: boolean, offscreen: boolean, drawnAt: number, held: Call[], costly: {frames: number, at: number}}} GlState */
/** Each context's state, under the context, its canvas and its extensions. @type {WeakMap<object, GlState>} */
const glStates = new WeakMap();
/** @type {Set<GlState>} */
const holding = new Set();
export const webgl = { slowed: false };
let ownCalls = false;

/** @param {GlState} state @returns {boolean} */
const isLarge = ({ gl }) => gl.canvas.width * gl.canvas.height >= LARGE_CANVAS;

/** @param {GlState} state */
function noteCost(state) {
  const { frames, at } = state.costly;
  state.costly = { frames: clock.now - at > SLOW_FRAME_MS ? 1 : frames + Number(clock.now !== at), at: clock.now };
  if (state.costly.frames <= FULL_RATE_FRAMES || !config.virtual || !isLarge(state)) return;
  clock.drawingPause = SLOW_FRAME_MS;
  webgl.slowed = true;
}

/**
 * A canvas can be read at any time only if its buffer is preserved. The browser then
 * no longer clears it between frames, so that is done here, before each frame's first drawing.
 * @param {GlState} state @param {Call} call
 */
function perform(state, { original, self, args, frame, onScreen }) {
  if (onScreen && state.drawnAt !== frame) {
    if (!state.keeps && state.drawnAt >= 0) clearAsBrowserWould(state.gl);
    state.drawnAt = frame;
  }
  return apply(original, self, args);
}

/** @param {GlState} state @param {'replaced' | 'page' | 'driver'} reason what has become of the held frame, or who wants to see it */
function releaseCalls(state, reason) {
  holding.delete(state);
  for (const call of state.held.splice(0)) {
    if (call.onScreen && reason === 'replaced') continue;
    if (call.draws && reason !== 'driver') noteCost(state);
    try {
      perform(state, call);
    } catch (error) {
      reportError(error);
    }
  }
}

/** @returns {boolean} whether a canvas is behind what its page has drawn */
export function holdsFrames() {
  return holding.size > 0;
}

export function showHeldFrames() {
  for (const state of holding) releaseCalls(state, 'driver');
}

/** @param {any} value @returns {any} */
function copyOf(value) {
  if (typeof value !== 'object' || !value) return value;
  if (value instanceof DataView) return new DataView(value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength));
  return value.slice ? value.slice(0) : value;
}

/** @param {string} name @returns {import('./base.js').Hook} */
function glHook(name) {
  const draws = DRAWS.test(name), holdable = HOLDABLE.test(name);
  return (original, self, args) => {
    const state = glStates.get(self);
    if (!state || ownCalls) return apply(original, self, args);
    if (name === 'bindFramebuffer' && args[0] !== realm.WebGL2RenderingContext?.READ_FRAMEBUFFER) state.offscreen = Boolean(args[1]);
    const onScreen = draws && !state.offscreen, frame = config.virtual ? clock.now : Number(inWindow && document.timeline.currentTime);
    if (state.held.length && (!holdable || onScreen && state.held[0].frame !== frame)) releaseCalls(state, holdable ? 'replaced' : 'page');
    if (state.held.length || onScreen && config.virtual && inWindow && !state.keeps && state.drawnAt >= 0 && state.drawnAt !== frame) {
      holding.add(state);
      return void state.held.push({ original, self, args: args.map(copyOf), frame, draws, onScreen });
    }
    if (draws) noteCost(state);
    const result = perform(state, { original, self, args, frame, draws, onScreen });
    if (name === 'deleteFramebuffer') state.offscreen = Boolean(state.gl.getParameter(state.gl.FRAMEBUFFER_BINDING));
    return result;
  };
}

/** @type {WeakSet<object>} */
const hookedKinds = new WeakSet();

/** @param {any} prototype a context's or an extension's */
function hookCalls(prototype) {
  if (hookedKinds.has(prototype)) return;
  hookedKinds.add(prototype);
  for (const name of Object.keys(prototype)) {
    if (!INDEPENDENT.test(name) && getOwnPropertyDescriptor(prototype, name)?.value) hook(prototype, name, glHook(name));
  }
}

/** @param {WebGLRenderingContext} gl */
function clearAsBrowserWould(gl) {
  /** @param {any[]} values */
  const set = ([colour, depth, stencil, colourMask, depthMask, stencilMask, scissors]) => {
    gl.clearColor(colour[0], colour[1], colour[2], colour[3]);
    gl.clearDepth(depth);
    gl.clearStencil(stencil);
    gl.colorMask(colourMask[0], colourMask[1], colourMask[2], colourMask[3]);
    gl.depthMask(depthMask);
    gl.stencilMaskSeparate(gl.FRONT, stencilMask);
    gl[scissors ? 'enable' : 'disable'](gl.SCISSOR_TEST);
  };
  ownCalls = true;
  const before = [gl.COLOR_CLEAR_VALUE, gl.DEPTH_CLEAR_VALUE, gl.STENCIL_CLEAR_VALUE, gl.COLOR_WRITEMASK, gl.DEPTH_WRITEMASK,
    gl.STENCIL_WRITEMASK, gl.SCISSOR_TEST].map(name => gl.getParameter(name));
  if (!gl.isContextLost()) {
    set([[0, 0, 0, 0], 1, 0, [true, true, true, true], true, 0xffffffff, false]);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    set(before);
  }
  ownCalls = false;
}

/** @param {any[]} things */
function showAmong(things) {
  for (const thing of things) {
    const state = glStates.get(thing);
    if (state?.held.length) releaseCalls(state, 'page');
  }
}

/** @type {import('./base.js').Hook} */
const looks = (original, self, args) => (showAmong([self, ...args]), apply(original, self, args));

/** Hooks the ways in which a page can see a canvas. A page without WebGL does not pay for them. */
function hookOnlookers() {
  if (hookedKinds.has(realm)) return;
  hookedKinds.add(realm);
  for (const [kinds, names] of [
    ['HTMLCanvasElement OffscreenCanvas', 'toDataURL toBlob convertToBlob transferToImageBitmap'],
    ['CanvasRenderingContext2D OffscreenCanvasRenderingContext2D', 'drawImage createPattern'],
    ['WebGLRenderingContext WebGL2RenderingContext', 'texImage2D texSubImage2D texImage3D texSubImage3D'],
  ]) {
    for (const kind of kinds.split(' ')) for (const name of names.split(' ')) hook(realm[kind]?.prototype, name, looks);
  }
  hook(realm, 'createImageBitmap', looks);
  hookConstructor('VideoFrame', (original, args, newTarget) => (showAmong(args), construct(original, args, newTarget)));
  for (const kind of ['HTMLCanvasElement', 'OffscreenCanvas']) {
    for (const name of ['width', 'height']) {
      hookProperty(realm[kind]?.prototype, name, {
        set(original, canvas, args) {
          const state = glStates.get(canvas);
          if (state) releaseCalls(state, Number(args[0]) === canvas[name] ? 'page' : 'replaced');
          apply(original, canvas, args);
        },
      });
    }
  }
}

export function installWebGl() {
  for (const kind of ['HTMLCanvasElement', 'OffscreenCanvas']) {
    hook(realm[kind]?.prototype, 'getContext', (original, canvas, args) => {
      if (!/webgl/.test(args[0])) return apply(original, canvas, args);
      const gl = apply(original, canvas, [args[0], { ...args[1], preserveDrawingBuffer: true }]);
      if (gl && !glStates.has(gl)) {
        const state = { gl, keeps: Boolean(args[1]?.preserveDrawingBuffer), offscreen: false, drawnAt: -1, held: [], costly: { frames: 0, at: -1 } };
        glStates.set(gl, state).set(canvas, state);
        hookOnlookers();
      }
      return gl;
    });
  }
  for (const kind of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext].filter(Boolean)) {
    hookCalls(kind.prototype);
    hook(kind.prototype, 'getContextAttributes', (original, gl) => {
      const attributes = apply(original, gl, []);
      return attributes && { ...attributes, preserveDrawingBuffer: glStates.get(gl)?.keeps ?? attributes.preserveDrawingBuffer };
    });
    hook(kind.prototype, 'getExtension', (original, gl, args) => {
      const extension = apply(original, gl, args), state = glStates.get(gl);
      if (extension && state) {
        glStates.set(extension, state);
        hookCalls(Object.getPrototypeOf(extension));
      }
      return extension;
    });
  }
}
