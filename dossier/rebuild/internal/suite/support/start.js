// Runs once before the tests. Unless APP_URL names a running server, it starts the app in this folder.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { App } from './app.js';

const root = new URL('../../', import.meta.url);
/** @param {string} name */
const readJSON = (name) => JSON.parse(readFileSync(new URL(name, root), 'utf8'));

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {net.AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/** @param {number} port */
async function listens(port) {
  const socket = net.connect(port, '127.0.0.1');
  const connected = await once(socket, 'connect').then(() => true, () => false);
  socket.destroy();
  return connected;
}

/** @type {(() => void)[]} */
const stops = [];

/**
 * Runs a command until the tests end, and waits until it listens.
 * @param {string} command
 * @param {string} cwd
 * @param {Record<string, string>} env
 * @param {string} portName
 */
async function serve(command, cwd, env, portName) {
  const windows = process.platform === 'win32';
  // The shell ends its group when its input closes, so the app cannot outlive a vitest that is killed.
  const child = spawn(windows ? command : `{ (${command}) </dev/null; kill -9 0; } & read _; kill -9 0`, { shell: true, detached: !windows, cwd, env });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output = (output + chunk).slice(-2000)));
  stops.unshift(() => void (windows ? spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']) : child.stdin.destroy()));

  let crashed = false;
  for (let deadline = Date.now() + 90_000; !(await listens(Number(env[portName]))); await sleep(25)) {
    // Under a watcher the command lives on after the app has crashed. Node's version ends its report of a crash.
    if (!crashed && /^Node\.js v\d/m.test(output)) [crashed, deadline] = [true, Date.now() + 5000];
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      throw new Error(`the app ${crashed ? 'crashed and ' : ''}did not listen on ${portName} under \`${command}\`; start it yourself and set APP_URL, or fix it:\n${output}`);
    }
  }
}

/** @param {{command?: string, script: string, env: Record<string, string>, database?: {start: string, reset?: string}}} settings */
async function start({ command, script, env: given, database }) {
  const cwd = fileURLToPath(root);
  const { scripts = {} } = readJSON('package.json');
  const ports = { PORT: String(await freePort()), ...(database && { DB_PORT: String(await freePort()) }) };
  const filled = Object.entries(given ?? {}).map(([name, value]) => [name, value.replace(/\$\{DB_PORT\}|\$DB_PORT/g, ports.DB_PORT)]);
  const env = { ...process.env, NODE_ENV: undefined, NEXT_TELEMETRY_DISABLED: '1', ...Object.fromEntries(filled), ...ports };
  if (database) {
    // PostgreSQL will not run as root, so another user must be able to reach its folder.
    const asRoot = process.getuid?.() === 0;
    const dir = mkdtempSync(`${asRoot ? '/tmp' : tmpdir()}/rebuild-database-`);
    if (asRoot) chmodSync(dir, 0o1777);
    stops.unshift(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
    await serve(database.start, dir, { ...env, DB_DIR: dir }, 'DB_PORT');
    for (let tries = 1; database.reset && spawnSync(database.reset, { shell: true, cwd, env }).status !== 0; await sleep(200 * tries++)) {
      if (tries === 6) throw new Error(`the database was not reset by \`${database.reset}\``);
    }
  }
  await serve(command || `npm run --silent ${[script, 'dev', 'start'].find((name) => scripts[name]) ?? 'start'}`, cwd, env, 'PORT');
  process.env.APP_URL = `http://127.0.0.1:${ports.PORT}`;
}

export default async function setup() {
  const settings = readJSON('tests/support/settings.json');
  const stop = () => stops.forEach((end) => end());
  for (const name of settings.sent ?? []) process.env[name] = (process.env.APP_URL && process.env[name]) || settings.env[name];
  if (!process.env.APP_URL) await start(settings).catch((error) => (stop(), Promise.reject(error)));
  const app = new App(process.env.APP_URL, 120_000);
  for (let tries = 0; settings.ready && tries < 900 && (await app.send('GET', settings.ready)).status === 503; tries++) await sleep(100);
  // A dev server forgets its state when it compiles a route, so that must not happen during a test.
  for (const path of [...settings.warm, ...settings.warm]) await app.send('OPTIONS', path).catch(() => {});
  return stop;
}
