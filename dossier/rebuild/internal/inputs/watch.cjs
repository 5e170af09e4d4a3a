// Notes what the app does with each request: the fields that it looks for in vain, the errors
// that it makes and the values that it tests. Requests come one at a time.
'use strict';
const fs = require('node:fs');
const http = require('node:http');

/** @type {{missed: Set<string>, errors: Error[], tests: Set<string>, counts: number[]} | undefined} */
let trace;
const lefts = new Map();
const watchedObjects = new WeakSet();

/**
 * @param {any} value
 * @param {string[]} path
 */
function watched(value, path, missed = trace?.missed) {
  const isData = Array.isArray(value) || (value && typeof value === 'object' && value.constructor?.name !== 'Buffer' && !(value instanceof Date));
  if (!isData || !missed || watchedObjects.has(value) || Object.isFrozen(value)) return value;
  const proxy = new Proxy(value, {
    get(target, key) {
      if (typeof key !== 'string' || (Array.isArray(target) && !/^\d+$/.test(key))) return target[key];
      const place = [...path, Array.isArray(target) ? '[]' : key];
      if (!(key in target) && !Array.isArray(target)) missed.add(JSON.stringify(place));
      const isSent = Array.isArray(target[key]) || target[key]?.constructor === Object;
      // What the app has stored must be itself in later requests.
      return isSent && missed === trace?.missed && !Object.isFrozen(target) ? watched(target[key], place, missed) : target[key];
    },
  });
  watchedObjects.add(proxy);
  return proxy;
}

/** @param {any} value */
function summary(value) {
  if (value instanceof RegExp) return { pattern: value.source };
  if (value instanceof Set || value instanceof Map) value = [...value.keys()];
  if (Array.isArray(value)) return value.slice(0, 24).filter((item) => typeof item === 'string' || typeof item === 'number');
  return typeof value === 'number' || (typeof value === 'string' && value.length < 200) ? value : Boolean(value);
}

const { structuredClone, Error: PlainError } = globalThis;
/** @type {ErrorConstructor} */
const WatchedError = new Proxy(PlainError, {
  construct: function construct(target, args, kind) {
    const error = Reflect.construct(target, args, kind === WatchedError ? target : kind);
    if (kind === WatchedError) PlainError.captureStackTrace(error, construct); // Libraries find their caller by its place in the stack.
    if (trace && trace.errors.length < 20) trace.errors.push(error);
    return error;
  },
});

Object.assign(globalThis, {
  Error: WatchedError,
  structuredClone: (/** @type {any} */ value, /** @type {any} */ options) =>
    watchedObjects.has(value) ? JSON.parse(JSON.stringify(value)) : structuredClone(value, options),
  __watch(/** @type {any} */ value, /** @type {number} */ site, /** @type {number} */ side) {
    if (side === 0) lefts.set(site, value);
    else if (trace && (trace.counts[site] = (trace.counts[site] ?? 0) + 1) < 30) {
      const isCondition = !lefts.has(site);
      trace.tests.add(JSON.stringify({ site, values: [summary(lefts.get(site)), isCondition ? Boolean(value) : summary(value)] }));
    }
    return value;
  },
});

const { emit } = http.Server.prototype;
/** @param {any[]} args */
http.Server.prototype.emit = function (...args) {
  if (args[0] !== 'request') return Reflect.apply(emit, this, args);
  const [, request, response] = args;
  const own = (trace = { missed: new Set(), errors: [], tests: new Set(), counts: [] });
  for (const [name, place] of Object.entries({ body: 'body', query: 'query', headers: 'header', cookies: 'cookie' })) {
    /** @type {any} */
    let given;
    const get = () => given ?? watched(Reflect.get(Object.getPrototypeOf(request), name, request), [place]);
    Object.defineProperty(request, name, { configurable: true, enumerable: true, get, set(value) { given = watched(value, [place]); } });
  }
  const { writeHead } = response;
  response.writeHead = function (/** @type {any[]} */ ...head) {
    const errors = JSON.stringify(own.errors.map((error) => String(error.message).slice(0, 2000)));
    fs.writeFileSync(`${__dirname}/trace.json`, `{"missed": [${[...own.missed]}], "errors": ${errors}, "tests": [${[...own.tests]}]}`);
    return Reflect.apply(writeHead, this, head);
  };
  return Reflect.apply(emit, this, args);
};
