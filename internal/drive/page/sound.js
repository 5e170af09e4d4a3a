// What a visitor would hear: media that plays, Web Audio and speech.
import { apply, config, construct, getOwnPropertyDescriptor, hook, hookConstructor, hookProperty, listen, realm } from './base.js';
import { embeddedAt } from './blobs.js';
import { dataText, describeBytes, noteOnce } from './notes.js';
import { cancel, clock, schedule } from './time.js';

/** How many sounds of Web Audio are described at one checkpoint. The rest are counted. */
const MAX_SOUNDS = 32;
const thousandths = (/** @type {number} */ value) => Math.round(value * 1000) / 1000 + 0;

/** The media that have played since the last checkpoint, with how often each began. @type {Map<HTMLMediaElement, number>} */
const playedMedia = new Map();
/** @type {WeakSet<HTMLMediaElement>} */
export const everPlayed = new WeakSet();

/** @param {Event} event */
function notePlay({ target }) {
  if (!(target instanceof HTMLMediaElement)) return;
  everPlayed.add(target);
  playedMedia.set(target, (playedMedia.get(target) ?? 0) + 1);
}

/** @param {HTMLMediaElement} media @returns {string} an address, which the driver replaces by the file's content */
function playedSource({ currentSrc, srcObject }) {
  if (srcObject || !/^(data|blob):/.test(currentSrc)) return srcObject ? 'a stream' : currentSrc;
  const file = embeddedAt(currentSrc);
  return file ? describeBytes(file.bytes) : 'made by a script';
}

function readMedia() {
  for (const [media, starts] of playedMedia) {
    const target = media.localName;
    noteOnce({ kind: 'sound', target, property: 'file', value: playedSource(media), form: 'played' });
    const detail = { volume: media.muted ? 0 : thousandths(media.volume), rate: media.playbackRate, loops: media.loop, 'times started': starts };
    for (const [property, value] of Object.entries(detail)) noteOnce({ kind: 'sound', target, property, value: String(value) });
    if (media.paused) playedMedia.delete(media);
    else playedMedia.set(media, 0);
  }
}

/** @typedef {{at: number, how: string, value: string}} ParamChange */
/** A parameter's own value follows the real clock, so its changes are kept here. @type {WeakMap<AudioParam, ParamChange[]>} */
const paramChanges = new WeakMap();
/** @type {WeakMap<AudioNode, Set<any>>} */
const audioOutputs = new WeakMap();
/** @typedef {{node: any, at: number, delay: number, until?: number, part?: number[], timer?: number}} Voice */
/** @type {WeakMap<AudioNode, Voice>} */
const voices = new WeakMap();
/** @type {Voice[]} */
let newVoices = [];
const realParamValue = realm.AudioParam && getOwnPropertyDescriptor(AudioParam.prototype, 'value')?.get;

/** @param {AudioParam} param @returns {ParamChange[]} */
function changesOfParam(param) {
  const changes = paramChanges.get(param) ?? [{ at: -Infinity, how: '', value: String(thousandths(apply(realParamValue, param, []))) }];
  paramChanges.set(param, changes);
  if (changes.length > 64) changes.shift();
  return changes;
}

/** @param {AudioParam} param @param {number} from @returns {string} its value when a sound starts, and how it goes on */
function describeParam(param, from) {
  const changes = changesOfParam(param), isLater = (/** @type {ParamChange} */ { at, how }) => at > from + 1e-4 || how.startsWith('towards') && at > from - 1e-4;
  const later = changes.filter(isLater).map(({ at, how, value }) => `${how} ${value} at ${thousandths(at - from)} s`.trim());
  return [changes.findLast(change => !isLater(change))?.value, ...later].join(', ');
}

/** @type {WeakMap<AudioBuffer, string>} */
const bufferNames = new WeakMap();

/** @param {AudioBuffer} buffer @returns {string} */
function describeBuffer(buffer) {
  if (!bufferNames.has(buffer)) {
    const samples = buffer.getChannelData(0), hash = describeBytes(new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength)).split(', ')[1];
    bufferNames.set(buffer, `${thousandths(buffer.duration)} s, ${hash}`);
  }
  return bufferNames.get(buffer) ?? '';
}

/** @param {any} node @param {number} from @returns {string} */
function describeAudioNode(node, from) {
  const parts = [node[Symbol.toStringTag].replace(/Node$/, ''), node.type, node.buffer && describeBuffer(node.buffer), node.loop && 'looping'];
  for (const name in node) {
    if (!(node[name] instanceof AudioParam)) continue;
    const value = describeParam(node[name], from);
    if (name === 'frequency' || value !== String(thousandths(node[name].defaultValue))) parts.push(`${name} ${value}`);
  }
  return parts.filter(Boolean).join(' ');
}

/** @param {any} node @param {Set<unknown>} [seen] @returns {any[] | undefined} the nodes from this one to the speakers, or to a parameter that it moves */
function routeToSpeakers(node, seen = new Set()) {
  if (node instanceof AudioDestinationNode || node instanceof AudioParam) return [];
  seen.add(node);
  for (const next of audioOutputs.get(node) ?? []) {
    const rest = seen.has(next) ? undefined : routeToSpeakers(next, seen);
    if (rest) return [node, ...rest];
  }
  return undefined;
}

/** @param {Voice} voice @returns {string} empty for one that nobody hears */
function describeVoice({ node, at, delay, until, part }) {
  // A gain of 1 and an analyser change nothing.
  const route = routeToSpeakers(node)?.map(step => describeAudioNode(step, at)).filter(step => step !== 'Gain' && step !== 'Analyser');
  const timing = [delay > 0 && `after ${thousandths(delay)} s`, part?.[0] && `from ${thousandths(part[0])} s`, until !== undefined && `for ${thousandths(until - at)} s`];
  return route ? [route.join(' > '), ...timing].filter(Boolean).join(', ') : '';
}

/** @type {WeakMap<Voice, string>} */
const describedVoices = new WeakMap();

function readVoices() {
  const heard = newVoices.slice(0, MAX_SOUNDS).map(voice => describedVoices.get(voice) ?? describeVoice(voice)).filter(Boolean);
  if (newVoices.length > MAX_SOUNDS) heard.push(`${newVoices.length - MAX_SOUNDS} more`);
  heard.forEach((value, i) => noteOnce({ kind: 'sound', target: 'Web Audio', property: `sound ${i + 1}`, value }));
  newVoices = [];
}

export function readSound() {
  readMedia();
  readVoices();
}

/** Has a sound end in page time. @param {Voice} voice */
function scheduleEnd(voice) {
  const { node, at, until, part } = voice;
  const natural = node.buffer && !node.loop ? at + (node.buffer.duration - (part?.[0] ?? 0)) / Math.abs(node.playbackRate.value) : Infinity;
  const end = Math.min(until ?? Infinity, natural);
  cancel(voice.timer ?? 0);
  if (!config.virtual || !Number.isFinite(end)) return;
  voice.timer = schedule(() => {
    // Pages take a sound's nodes apart when it has ended.
    if (newVoices.indexOf(voice) >= 0) describedVoices.set(voice, describeVoice(voice));
    voices.delete(node);
    node.dispatchEvent(new Event('ended'));
  }, Math.max(0, Math.round((end - node.context.currentTime) * 1000)));
}

function watchVoices() {
  for (const kind of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
    hook(kind.prototype, 'start', (original, node, args) => {
      apply(original, node, args);
      if (node.context instanceof OfflineAudioContext) return;
      const now = node.context.currentTime, at = Math.max(args[0] || 0, now);
      const voice = { node, at, delay: at - now, part: args.slice(1), until: args[2] === undefined ? undefined : at + args[2] };
      voices.set(node, voice);
      newVoices.push(voice);
      scheduleEnd(voice);
    });
  }
  hook(AudioScheduledSourceNode.prototype, 'stop', (original, node, args) => {
    apply(original, node, args);
    const voice = voices.get(node);
    if (!voice) return;
    voice.until = Math.max(args[0] || 0, node.context.currentTime);
    if (!newVoices.includes(voice)) noteOnce({ kind: 'sound', target: 'Web Audio', property: 'stopped', value: `after ${thousandths(voice.until - voice.at)} s` });
    scheduleEnd(voice);
  });
}

function watchAudioGraph() {
  hook(AudioNode.prototype, 'connect', (original, node, args) => {
    const result = apply(original, node, args);
    audioOutputs.set(node, (audioOutputs.get(node) ?? new Set()).add(args[0]));
    return result;
  });
  hook(AudioNode.prototype, 'disconnect', (original, node, args) => {
    apply(original, node, args);
    if (typeof args[0] === 'object') audioOutputs.get(node)?.delete(args[0]);
    else audioOutputs.delete(node);
  });
  hookProperty(AudioParam.prototype, 'value', {
    set(original, param, [value]) {
      apply(original, param, [value]);
      changesOfParam(param).push({ at: -Infinity, how: '', value: String(thousandths(Number(value))) });
    },
  });
  const ways = { setValueAtTime: '', linearRampToValueAtTime: 'straight to', exponentialRampToValueAtTime: 'curving to', setTargetAtTime: 'towards', setValueCurveAtTime: 'towards' };
  for (const [name, how] of Object.entries(ways)) {
    hook(AudioParam.prototype, name, (original, param, args) => {
      const changes = changesOfParam(param), result = apply(original, param, args);
      const value = typeof args[0] === 'object' ? dataText(args[0]) : String(thousandths(Number(args[0])));
      changes.push({ at: args[1], how, value: args[2] === undefined ? value : `${value} over ${thousandths(args[2])} s` });
      return result;
    });
  }
}

/** Pages plan their sounds by the context's clock, and act when one ends. */
function putAudioOnPageTime() {
  /** @type {WeakMap<object, number>} */
  const madeAt = new WeakMap();
  hookConstructor('AudioContext', (original, args, newTarget) => {
    const context = construct(original, args, newTarget);
    madeAt.set(context, clock.now);
    return context;
  });
  hookProperty(BaseAudioContext.prototype, 'currentTime', {
    get: (original, context) => (madeAt.has(context) ? (clock.now - (madeAt.get(context) ?? 0)) / 1000 : apply(original, context, [])),
  });
  // This listener has to be a source's first.
  const silenceEnd = (/** @type {any} */ node) => {
    if (madeAt.has(node.context)) listen(node, 'ended', event => event.isTrusted && event.stopImmediatePropagation(), { capture: true });
    return node;
  };
  for (const name of ['createOscillator', 'createBufferSource', 'createConstantSource']) {
    hook(BaseAudioContext.prototype, name, (original, context, args) => silenceEnd(apply(original, context, args)));
  }
  for (const kind of ['OscillatorNode', 'AudioBufferSourceNode', 'ConstantSourceNode']) {
    hookConstructor(kind, (original, args, newTarget) => silenceEnd(construct(original, args, newTarget)));
  }
}

export function watchSound() {
  listen(realm, 'play', notePlay, { capture: true });
  hook(HTMLMediaElement.prototype, 'play', (original, media, args) => {
    // The window hears nothing of one that is in no document, or in a shadow root.
    if (media.getRootNode() !== document) listen(media, 'play', notePlay);
    return apply(original, media, args);
  });
  hook(realm.SpeechSynthesis?.prototype, 'speak', (original, self, args) => {
    const result = apply(original, self, args), [{ text, lang, rate, pitch, volume }] = args;
    noteOnce({ kind: 'sound', target: 'speech', value: dataText({ text, lang, rate: thousandths(rate), pitch: thousandths(pitch), volume: thousandths(volume) }), form: 'json' });
    return result;
  });
  watchAudioGraph();
  watchVoices();
  if (config.virtual) putAudioOnPageTime();
}
