// Runs once before the tests. Unless APP_URL names a running server, it starts the app in this folder.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import net from 'node:net';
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

/**
 * @param {{command?: string, script: string, env: Record<string, string>}} settings
 * @returns {Promise<() => void>} stops the app
 */
async function start({ command, script, env }) {
  const { scripts = {} } = readJSON('package.json');
  command ||= `npm run --silent ${[script, 'dev', 'start'].find((name) => scripts[name]) ?? 'start'}`;
  const port = await freePort();
  const windows = process.platform === 'win32';
  // The shell ends its group when its input closes, so the app cannot outlive a vitest that is killed.
  const child = spawn(windows ? command : `{ (${command}) </dev/null; kill -9 0; } & read _; kill -9 0`, {
    shell: true,
    detached: !windows,
    cwd: fileURLToPath(root),
    env: { ...process.env, NODE_ENV: undefined, NEXT_TELEMETRY_DISABLED: '1', ...env, PORT: String(port) },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output = (output + chunk).slice(-2000)));
  const stop = () => void (windows ? spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']) : child.stdin.destroy());

  let crashed = false;
  for (let deadline = Date.now() + 90_000; !(await listens(port)); await sleep(25)) {
    // Under a watcher the command lives on after the app has crashed. Node's version ends its report of a crash.
    if (!crashed && /^Node\.js v\d/m.test(output)) [crashed, deadline] = [true, Date.now() + 5000];
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      stop();
      throw new Error(`the app ${crashed ? 'crashed and ' : ''}did not listen on PORT under \`${command}\`; start it yourself and set APP_URL, or fix it:\n${output}`);
    }
  }
  process.env.APP_URL = `http://127.0.0.1:${port}`;
  return stop;
}

export default async function setup() {
  const settings = readJSON('tests/support/settings.json');
  const stop = process.env.APP_URL ? undefined : await start(settings);
  // A dev server forgets its state when it compiles a route, so that must not happen during a test.
  const app = new App(process.env.APP_URL, 120_000);
  for (const path of [...settings.warm, ...settings.warm]) await app.send('OPTIONS', path).catch(() => {});
  return stop;
}
