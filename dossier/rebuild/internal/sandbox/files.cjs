// Keeps an app's calls to fs away from real files. The system denies a write outside the copy
// too, but does not tell which it was, and does not guard a file's mode or times.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { syncBuiltinESMExports } = require('node:module');

const { appendFileSync, readFileSync, readlinkSync } = fs;
const realpath = fs.realpathSync.native;

/**
 * @param {string} file
 * @param {string} dir
 */
const isUnder = (file, dir) => file === dir || file.startsWith(dir + path.sep);

/**
 * @param {unknown} file an argument of a call to fs
 * @returns {string | undefined} its absolute path, unless it is an open file
 */
function pathOf(file) {
  if (file instanceof URL) return fileURLToPath(file);
  return typeof file === 'string' || Buffer.isBuffer(file) ? path.resolve(String(file)) : undefined;
}

/**
 * Resolves the links in a path, of which the end may not exist yet.
 * @param {string} file
 * @param {boolean} follows whether a link at the end stands for its target
 * @returns {string}
 */
function resolved(file, follows, hops = 0) {
  if (path.dirname(file) === file) return file;
  try {
    if (follows) return realpath(file);
  } catch {
    // A part of it is missing.
  }
  const placed = path.join(resolved(path.dirname(file), true, hops), path.basename(file));
  try {
    return follows && hops < 40 ? resolved(path.resolve(path.dirname(placed), readlinkSync(placed)), true, hops + 1) : placed;
  } catch {
    return placed;
  }
}

const streams = /^\/dev\/(null|stdout|stderr|fd\/\d+)$|^\\\\[.?]\\(nul|pipe\\)/i;

/** @param {unknown} flags */
function opensToWrite(flags) {
  const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
  return typeof flags === 'number' ? (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) !== 0 : typeof flags === 'string' && /[wa+]/.test(flags);
}

/** The arguments that each call changes. A hard link changes its target too. */
const changes = {
  appendFile: [0], chmod: [0], chown: [0], copyFile: [1], cp: [1], lchmod: [0], lchown: [0], link: [0, 1], lutimes: [0], mkdir: [0], mkdtemp: [0],
  open: [0], rename: [0, 1], rm: [0], rmdir: [0], symlink: [1], truncate: [0], unlink: [0], utimes: [0], writeFile: [0],
};
const actsOnLink = ['lchmod', 'lchown', 'lutimes', 'mkdtemp', 'rename', 'rm', 'rmdir', 'symlink', 'unlink'];

/**
 * @param {string} call
 * @param {any[]} args
 * @returns {Error | undefined} why the call may not be made
 */
function denial(call, args) {
  if (call === 'open' && !opensToWrite(args[1])) return undefined;
  for (const file of changes[call].map((at) => pathOf(args[at]))) {
    if (file === undefined || streams.test(file)) continue;
    const target = resolved(file, !actsOnLink.includes(call));
    // Making a folder that exists changes nothing, and libraries do it for each folder from the root down.
    if (isUnder(target, __dirname) || (call === 'mkdir' && fs.existsSync(target))) continue;
    appendFileSync(path.join(__dirname, 'denied-writes.jsonl'), `${JSON.stringify(target)}\n`);
    return Object.assign(new Error(`EACCES: clonegate denied a write to ${target}`), { code: 'EACCES', syscall: call, path: file });
  }
  return undefined;
}

/**
 * Replaces a function, and keeps what hangs on it, such as its form for util.promisify.
 * @param {any} api
 * @param {string} name
 * @param {(proceed: (args: any[]) => any, args: any[]) => any} around
 */
function wrap(api, name, around) {
  if (!api[name]) return;
  api[name] = new Proxy(api[name], { apply: (original, self, args) => around((given) => Reflect.apply(original, self, given), args) });
}

for (const call of Object.keys(changes)) {
  wrap(fs, `${call}Sync`, (proceed, args) => {
    const error = denial(call, args);
    if (error) throw error;
    return proceed(args);
  });
  wrap(fs, call, (proceed, args) => {
    const error = denial(call, args);
    return error ? process.nextTick(args.at(-1), error) : proceed(args);
  });
  wrap(fs.promises, call, (proceed, args) => {
    const error = denial(call, args);
    return error ? Promise.reject(error) : proceed(args);
  });
}

/** @type {Set<string> | undefined} */
let privatePaths;

/**
 * Code that is linked from elsewhere in a monorepo, or an absolute path, would lead to what the copy leaves out.
 * @param {unknown} file
 * @returns {unknown} the file, or one that does not exist
 */
function unlessPrivate(file) {
  const name = pathOf(file);
  if (name === undefined) return file;
  const real = resolved(name, true);
  if (isUnder(real, __dirname)) return file;
  privatePaths ??= new Set(JSON.parse(readFileSync(path.join(__dirname, 'private.json'), 'utf8')));
  const isPrivate = /^\.env($|\.)|\.env$/i.test(path.basename(name)) || privatePaths.has(real);
  return isPrivate ? path.join(__dirname, 'withheld', path.basename(name)) : file;
}

for (const api of [fs, fs.promises, process]) {
  for (const name of ['readFile', 'readFileSync', 'existsSync', 'createReadStream', 'loadEnvFile', 'copyFile', 'copyFileSync']) {
    wrap(api, name, (proceed, [file, ...rest]) => proceed([unlessPrivate(file), ...rest]));
  }
  for (const name of ['open', 'openSync']) {
    wrap(api, name, (proceed, [file, ...rest]) => proceed([opensToWrite(rest[0]) ? file : unlessPrivate(file), ...rest]));
  }
}
syncBuiltinESMExports();
