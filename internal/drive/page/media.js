// Video and audio under page time. The real element plays at rate 0, and is moved to its place for each checkpoint.
import { apply, construct, getOwnPropertyDescriptor, hook, hookConstructor, hookProperty, listen, realm } from './base.js';
import { clock, nextMultiple } from './time.js';
import { queryAll } from './tree.js';
import { beginWork, pendingWork } from './work.js';

const TIMEUPDATE_MS = 256;
/** @typedef {{seconds: number, rate: number, ownSeek: boolean, ownRate: number, unshown?: boolean, shownOnce?: boolean, endWork?: () => void}} Playback */
/** @type {Map<HTMLMediaElement, Playback>} */
const playbacks = new Map();
/** @type {Record<string, any>} */
const realMedia = {};

/** @param {HTMLMediaElement} media @returns {Playback} */
function playbackOf(media) {
  const known = playbacks.get(media);
  if (known) return known;
  /** @type {Playback} */
  const playback = { seconds: 0, rate: 1, ownSeek: false, ownRate: 0 };
  playbacks.set(media, playback);
  for (const name of ['defaultPlaybackRate', 'playbackRate']) {
    playback.ownRate++;
    apply(realMedia[name].set, media, [0]);
  }
  const on = (/** @type {string} */ types, /** @type {(event: Event) => void} */ listener) =>
    types.split(' ').forEach(type => listen(media, type, listener, { capture: true }));
  on('ratechange', event => playback.ownRate-- > 0 && event.stopImmediatePropagation());
  on('emptied', () => void Object.assign(playback, { seconds: 0, shownOnce: false }));
  on('seeked playing', () => void (playback.unshown ||= !playback.ownSeek));
  on('loadstart', () => awaitMedia(media));
  on('canplaythrough seeked emptied abort', () => media.seeking || endMediaWork(playback));
  on('error', ({ target }) => (target instanceof HTMLSourceElement && triesAnother(media, target)) || target instanceof HTMLTrackElement || endMediaWork(playback));
  on('suspend loadeddata', () => media.paused && !media.autoplay && !media.seeking && media.readyState >= 2 && endMediaWork(playback));
  // This comes last, because it hides the events from the listeners above too.
  on('seeking seeked timeupdate waiting canplay canplaythrough playing', event => playback.ownSeek && event.isTrusted && event.stopImmediatePropagation());
  if (media.networkState === media.NETWORK_LOADING && media.readyState < media.HAVE_ENOUGH_DATA) awaitMedia(media);
  return playback;
}

/** @param {HTMLMediaElement} media @param {HTMLSourceElement} failed @returns {boolean} whether a later source is on its way */
function triesAnother(media, failed) {
  const sources = [...media.querySelectorAll('source')];
  const next = sources.slice(sources.indexOf(failed) + 1)
    .find(source => source.src && (!source.type || media.canPlayType(source.type)) && matchMedia(source.media).matches);
  // Chromium overlooks the later sources if its parser happened to pause after this one, until one is inserted anew.
  if (next && media.networkState === media.NETWORK_NO_SOURCE) media.insertBefore(next, next.nextSibling);
  return Boolean(next);
}

/** @param {Playback} playback */
function endMediaWork(playback) {
  playback.endWork?.();
  playback.endWork = undefined;
}

/** @param {HTMLMediaElement} media */
function awaitMedia(media) {
  const fetchesNothing = media.srcObject || (media.preload === 'none' && media.paused && !media.autoplay && !media.readyState);
  if (fetchesNothing || media.error) return;
  const playback = playbackOf(media);
  // The driver may have given up on the work before this one.
  endMediaWork(playback);
  playback.endWork = beginWork('network');
}

export function collectMedia() {
  for (const media of queryAll('video, audio')) if (media instanceof HTMLMediaElement) playbackOf(media);
}

/** @param {HTMLMediaElement} media @returns {boolean} */
const isPlaying = media => !media.paused && media.readyState >= media.HAVE_METADATA && !media.srcObject && !media.error;

/** @returns {number} the page time of the next timeupdate */
export function nextMediaEvent() {
  return [...playbacks.keys()].some(isPlaying) ? nextMultiple(clock.now, TIMEUPDATE_MS) : Infinity;
}

/** Called once page time has moved on by ms. @param {number} ms */
export function advanceMedia(ms) {
  for (const [media, playback] of playbacks) {
    if (!isPlaying(media)) continue;
    playback.seconds += ms * playback.rate / 1000;
    if (media.loop) playback.seconds %= media.duration;
    if (clock.now % TIMEUPDATE_MS) continue;
    // Seeking to the end makes the browser itself pause and send `ended`.
    if (playback.seconds >= media.duration) media.currentTime = media.duration;
    else media.dispatchEvent(new Event('timeupdate'));
  }
}

/** @returns {boolean} */
export function hasVideo() {
  return [...playbacks.keys()].some(media => media instanceof HTMLVideoElement && media.readyState > 0);
}

/** Has each video show the picture for its page time, without the page hearing of it. @returns {boolean} whether one is still looking for it */
export function showMedia() {
  for (const [media, playback] of playbacks) {
    const target = Math.min(playback.seconds, media.duration - 0.001);
    if (!(media instanceof HTMLVideoElement) || !media.readyState || media.ended || !media.seekable.length || !media.seekable.end(0)) continue;
    if (!playback.unshown && Math.abs(apply(realMedia.currentTime.get, media, []) - target) < 0.002) continue;
    [playback.ownSeek, playback.unshown] = [true, false];
    awaitMedia(media);
    // The poster stays until the first picture has been presented, which can be well after `seeked`.
    if (!playback.shownOnce && media.videoWidth) media.requestVideoFrameCallback(beginWork('drawn'));
    playback.shownOnce = true;
    apply(realMedia.currentTime.set, media, [target]);
  }
  return pendingWork.size > 0;
}

/** Ends what showMedia began. */
export function releaseMedia() {
  for (const playback of playbacks.values()) playback.ownSeek = false;
}

export function installMedia() {
  const prototype = HTMLMediaElement.prototype;
  for (const name of ['currentTime', 'playbackRate', 'defaultPlaybackRate']) realMedia[name] = getOwnPropertyDescriptor(prototype, name);
  listen(realm.document, 'loadstart', event => event.target instanceof HTMLMediaElement && awaitMedia(event.target), { capture: true });
  hookConstructor('Audio', (original, args, newTarget) => {
    const audio = construct(original, args, newTarget);
    playbackOf(/** @type {HTMLAudioElement} */ (audio));
    return audio;
  });
  hook(prototype, 'play', (original, media, args) => {
    const playback = playbackOf(media);
    if (media.ended) playback.seconds = 0;
    const playing = apply(original, media, args);
    if (media.readyState < media.HAVE_FUTURE_DATA && (media.src || media.childElementCount) || media.seeking) awaitMedia(media);
    return playing;
  });
  hookProperty(prototype, 'src', { set: (original, media, args) => (playbackOf(media), apply(original, media, args)) });
  hookProperty(prototype, 'currentTime', {
    get: (_original, media) => Math.min(Math.round(playbackOf(media).seconds * 1e6) / 1e6, media.duration || Infinity),
    set(original, media, [seconds]) {
      apply(original, media, [seconds]);
      playbackOf(media).seconds = Math.max(0, Number(seconds));
      if (media.seeking) awaitMedia(media);
    },
  });
  for (const name of ['playbackRate', 'defaultPlaybackRate']) {
    hookProperty(prototype, name, { get: (_original, media) => playbackOf(media).rate, set: (_original, media, [rate]) => void (playbackOf(media).rate = Number(rate)) });
  }
}
