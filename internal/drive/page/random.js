// Seeded randomness, with a sequence of its own for each frame and worker.
import { apply, config, hook, inWindow, realm } from './base.js';

let [randomA, randomB, randomC, randomCount] = [0, 0, 0, 0];

/** A small fast counting generator. @returns {number} 32 random bits */
function randomBits() {
  const result = (randomA + randomB + randomCount++) | 0;
  randomA = randomB ^ (randomB >>> 9);
  randomB = (randomC + (randomC << 3)) | 0;
  randomC = (((randomC << 21) | (randomC >>> 11)) + result) | 0;
  return result >>> 0;
}

/** @returns {number} a number for this frame's place in the page */
function framePlace() {
  let place = 0;
  for (let frame = realm; inWindow && frame.parent && frame !== frame.parent; frame = frame.parent) {
    let index = 0;
    while (index < frame.parent.length && frame.parent[index] !== frame) index++;
    place = place * 31 + index + 1;
  }
  return place;
}

/** @param {number} born the page time of this document's creation, so that a later document draws other numbers */
export function seedRandom(born) {
  [randomA, randomB, randomC, randomCount] = [config.seed | 0, framePlace() + (config.ordinal << 16), born | 0, 1];
  for (let i = 0; i < 16; i++) randomBits();
}

export const draws = { count: 0 };
/** How many numbers each place in the code has drawn. @type {Map<string, number>} */
const drawsByCaller = new Map();

/** Counts a draw. Where each caller is to have a sequence of its own, it moves the generator to that caller's place in it. */
function beginDraw() {
  draws.count++;
  if (!config.randomByCaller) return;
  const caller = String(new Error().stack).split('\n').filter(line => line.includes('://')).slice(0, 3).join();
  drawsByCaller.set(caller, (drawsByCaller.get(caller) ?? 0) + 1);
  seedRandom(drawsByCaller.get(caller) ?? 0);
}

export function installRandom() {
  seedRandom(0);
  Math.random = { random: () => (beginDraw(), ((randomBits() >>> 5) * 2 ** 26 + (randomBits() >>> 6)) / 2 ** 53) }.random;
  if (config.realCrypto) return;
  hook(Crypto.prototype, 'getRandomValues', (original, self, args) => {
    const array = apply(original, self, args);
    beginDraw();
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let i = 0; i < bytes.length; i++) bytes[i] = randomBits() >>> 24;
    return array;
  });
  hook(Crypto.prototype, 'randomUUID', () => (beginDraw(), 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx').replace(/[xy]/g, place =>
    (place === 'x' ? randomBits() >>> 28 : 8 + (randomBits() >>> 30)).toString(16)));
}
