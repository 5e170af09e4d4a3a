// Keeps an app on loopback: it listens nowhere else, and connects only to its own
// processes and to the databases that its configuration names.
'use strict';
const dgram = require('node:dgram');
const dns = require('node:dns');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const path = require('node:path');
const { syncBuiltinESMExports } = require('node:module');

const LOOPBACK = '127.0.0.1';
const listening = path.join(__dirname, 'listening.jsonl');
const givenPort = Number(process.env.PORT);
const throwaway = Number(process.env.CLONEGATE_DATABASE ?? 0);
const allowed = (process.env.CLONEGATE_ALLOWED ?? '').split(' ').filter(Boolean);

/** @param {string} host */
const isLocal = (host) => ['localhost', LOOPBACK, '::1', '0.0.0.0', '::', `::ffff:${LOOPBACK}`].includes(host);

/** @returns {{asked?: number, port?: number, socket?: string}[]} what the app's processes listen on */
function ownListeners() {
  if (!fs.existsSync(listening)) return [];
  return fs.readFileSync(listening, 'utf8').split('\n').slice(0, -1).map((line) => JSON.parse(line));
}

/** @param {string} address */
function denial(address) {
  fs.appendFileSync(path.join(__dirname, 'denied.txt'), `${address}\n`);
  return Object.assign(new Error(`clonegate denied a connection to ${address}`), { code: 'ECONNREFUSED' });
}

/**
 * Reads the several argument forms of listen() and connect().
 * @param {any[]} args
 * @returns {[any, Function | undefined]}
 */
function normalize(args) {
  if (Array.isArray(args[0])) args = args[0];
  const [target, host] = args;
  const callback = args.find((arg) => typeof arg === 'function');
  if (typeof target === 'object' && target !== null) return [{ ...target }, callback];
  if (typeof target === 'string' && Number.isNaN(Number(target))) return [{ path: target }, callback];
  return [{ port: typeof target === 'function' ? 0 : target, host: typeof host === 'string' ? host : undefined }, callback];
}

/** @type {Set<net.Socket>} */
const toDatabases = new Set();

/**
 * Many apps listen at once, and only then create their tables and first records.
 * @param {() => void} ready called once nothing has gone to or from a database for a while
 */
function whenQuiet(ready, last = -1, turns = 0) {
  const traffic = [...toDatabases].reduce((sum, socket) => sum + 1 + socket.bytesRead + socket.bytesWritten, 0);
  if (traffic === last || turns > 40 || (!throwaway && allowed.length === 0)) ready();
  else setTimeout(whenQuiet, 300, ready, traffic, turns + 1);
}

const { listen } = net.Server.prototype;
/** @param {any[]} args */
net.Server.prototype.listen = function (...args) {
  const [options, callback] = normalize(args);
  if (options.fd !== undefined || args[0]?._handle) return Reflect.apply(listen, this, args);
  const asked = Number(options.port ?? 0);
  if (options.path) {
    fs.appendFileSync(listening, `${JSON.stringify({ socket: options.path })}\n`);
  } else {
    // A port that is fixed in the source may be the one that the real app is using.
    Object.assign(options, { host: LOOPBACK, port: asked === givenPort ? asked : 0, ipv6Only: false });
    this.prependOnceListener('listening', () => {
      const { port } = /** @type {net.AddressInfo} */ (this.address());
      fs.appendFileSync(listening, `${JSON.stringify({ asked, port })}\n`);
      if (this instanceof http.Server) whenQuiet(() => fs.appendFileSync(listening, `${JSON.stringify({ asked, port, http: true })}\n`));
    });
  }
  return Reflect.apply(listen, this, callback ? [options, callback] : [options]);
};

const { connect } = net.Socket.prototype;
/** @param {any[]} args */
net.Socket.prototype.connect = function (...args) {
  const [options, callback] = normalize(args);
  const host = String(options.host || 'localhost').toLowerCase();
  const port = Number(options.port);
  const address = options.path || `${host}:${port}`;
  const names = !options.path && isLocal(host) ? [address, `localhost:${port}`, `${LOOPBACK}:${port}`] : [address];
  const isAllowed = names.some((name) => allowed.includes(name));
  // An address in the source may be that of a real database, so the usual ports lead to the throwaway one.
  if (isAllowed || (throwaway && [throwaway, 5432, 27017, 3306].includes(port))) {
    if (!isAllowed) Object.assign(options, { host: LOOPBACK, port: throwaway });
    if (toDatabases.size < 100) toDatabases.add(this);
    return Reflect.apply(connect, this, callback ? [options, callback] : [options]);
  }

  const own = ownListeners().find((listener) =>
    options.path ? listener.socket === options.path : isLocal(host) && port > 0 && (listener.port === port || listener.asked === port),
  );
  if (own) {
    if (!options.path) Object.assign(options, { host: LOOPBACK, port: own.port });
    return Reflect.apply(connect, this, callback ? [options, callback] : [options]);
  }
  // Writes wait for the connection, so the caller sees this error and no other.
  Object.assign(this, { connecting: true });
  setImmediate(() => this.destroy(denial(address)));
  return this;
};

for (const method of ['send', 'connect']) {
  /** @type {any} */ (dgram.Socket.prototype)[method] = function (/** @type {any[]} */ ...args) {
    const error = denial('udp');
    const callback = args.at(-1);
    if (typeof callback === 'function') process.nextTick(callback, error);
  };
}

// A lookup is traffic too.
for (const api of /** @type {any[]} */ ([dns, dns.Resolver.prototype, dns.promises, dns.promises.Resolver.prototype])) {
  for (const method of Object.getOwnPropertyNames(api).filter((name) => /^(lookup|resolve|reverse)/.test(name))) {
    const original = api[method];
    api[method] = function (/** @type {any[]} */ ...args) {
      const host = String(args[0] || 'localhost').toLowerCase();
      const needsNoQuery = method === 'lookup' && (isLocal(host) || net.isIP(host));
      if (needsNoQuery || allowed.some((address) => address.startsWith(`${host}:`))) return Reflect.apply(original, this, args);
      const callback = args.at(-1);
      return typeof callback === 'function' ? process.nextTick(callback, denial(host)) : Promise.reject(denial(host));
    };
    Object.getOwnPropertySymbols(original).forEach((key) => (api[method][key] = original[key]));
  }
}

syncBuiltinESMExports();

process.on('exit', (code) => {
  if (code !== 0 && fs.existsSync(__dirname)) fs.writeFileSync(path.join(__dirname, 'failed'), '');
});

for (const name of (process.env.CLONEGATE_PRELOADS ?? '').split(' ').filter(Boolean)) require(path.join(__dirname, name));
