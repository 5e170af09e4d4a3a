// A test's client for the server under test. It follows no redirect and keeps no cookie.
import { createHash, randomInt } from 'node:crypto';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { readPage } from './page.js';

/**
 * @typedef {object} Options
 * @property {Record<string, unknown>} [query]
 * @property {Record<string, unknown>} [headers]
 * @property {unknown} [json]
 * @property {Record<string, unknown>} [form]
 * @property {string} [raw] sent as it is, labelled as JSON
 */

/**
 * @param {string} alphabet
 * @param {number} length
 */
const draw = (alphabet, length) => Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('');

/** @param {unknown} value */
const spell = (value) => (typeof value === 'object' ? JSON.stringify(value) : String(value));

/** @param {Record<string, unknown>} fields */
const spellAll = (fields) => Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, spell(value)]));

export class App {
  /** A word that no other run uses, by which a test knows its own data. */
  tag = `zq${draw('abcdefghijklmnopqrstuvwxyz', 8)}`;
  digits = draw('123456789', 10);
  /** @type {(() => Promise<unknown>)[]} */
  #undo = [];

  /**
   * @param {string} url
   * @param {number} timeout for each request, in milliseconds
   */
  constructor(url, timeout = 30_000) {
    this.url = url.replace(/\/+$/, '');
    this.timeout = timeout;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Options} options
   */
  async send(method, path, { query, headers = {}, json, form, raw } = {}) {
    const search = query ? `?${new URLSearchParams(spellAll(query))}` : '';
    const address = this.url + path.replace(/[^\w\-.~/:@!$&'()*+,;=%]/gu, encodeURIComponent) + search;
    const body = form ? String(new URLSearchParams(spellAll(form))) : (raw ?? JSON.stringify(json));
    const labels = body === undefined ? {} : {
      'content-type': form ? 'application/x-www-form-urlencoded' : 'application/json',
      'content-length': Buffer.byteLength(body),
    };
    const options = {
      method,
      headers: { 'user-agent': 'clonegate-test', accept: '*/*', ...labels, ...spellAll(headers) },
      signal: AbortSignal.timeout(this.timeout),
    };
    /** @type {http.IncomingMessage} */
    const answer = await new Promise((resolve, reject) => {
      (address.startsWith('https:') ? https : http)
        .request(address, options, resolve)
        .on('error', (error) => reject(new Error(`${method} ${path} got no answer: ${error.message}`)))
        .end(body);
    });
    return this.#read(answer, Buffer.concat(await answer.toArray()));
  }

  /**
   * Fetches a page, as a logged-in visitor if given a Playwright storage state.
   * @param {string} path
   * @param {string} [storageState] a file, which APP_STORAGE_STATE overrides
   */
  async page(path, storageState) {
    const headers = {};
    if (storageState) {
      const { cookies = [] } = JSON.parse(readFileSync(process.env.APP_STORAGE_STATE || storageState, 'utf8').replace(/^\uFEFF/, ''));
      const local = cookies.filter(({ domain }) => /^\.?(localhost|127\.0\.0\.1)$/.test(domain));
      headers.cookie = (local.length > 0 ? local : cookies).map(({ name, value }) => `${name}=${value}`).join('; ');
    }
    const response = await this.send('GET', path, { headers });
    return { ...response, ...readPage(String(response.body)) };
  }

  /** @param {string} text */
  holding = (text) => (/** @type {unknown} */ item) => JSON.stringify(item).includes(text);

  /** @param {() => Promise<unknown>} request removes what the test made, once it has ended */
  afterwards(request) {
    this.#undo.unshift(request);
  }

  async tidy() {
    for (const request of this.#undo.splice(0)) {
      // The route that deletes may not be built yet, and has tests of its own.
      await Promise.resolve().then(request).catch(() => {});
    }
  }

  /**
   * @param {http.IncomingMessage} answer
   * @param {Buffer} content
   */
  #read(answer, content) {
    const origins = [this.url, this.url.replace('127.0.0.1', 'localhost'), this.url.replace('localhost', '127.0.0.1')];
    const without = (text, mark) => origins.reduce((result, origin) => result.replaceAll(origin, mark), text);
    const { 'set-cookie': lines = [], ...rest } = answer.headersDistinct;
    const headers = Object.fromEntries(Object.entries(rest).map(([name, values]) => [name, without(values.join(', '), '')]));
    if (headers['content-type']) headers['content-type'] = headers['content-type'].toLowerCase().split(';')[0];

    const cookies = {};
    for (const line of lines) {
      const [pair, ...attributes] = line.split(';').map((part) => part.trim());
      const [name, ...value] = pair.split('=');
      const lasting = attributes.map((part) => part.toLowerCase()).filter((part) => !part.startsWith('expires='));
      cookies[name] = { value: value.join('='), attributes: lasting.sort().join('; ') };
    }

    /** @type {any} */
    let body = `sha256:${createHash('sha256').update(content).digest('hex')}`;
    try {
      body = without(new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(content), '<origin>');
      if (headers['content-type']?.includes('json')) body = JSON.parse(body);
    } catch {
      // What is not text stays a hash, and what is not JSON stays text.
    }
    return { status: answer.statusCode, headers, cookies, cookie: lines.map((line) => line.split(';')[0].trim()).join('; '), body };
  }
}
