// What a page hands its visitor to keep: the clipboard's content, and files. Nothing is saved to disk.
import { RealPromise, apply, collapse, config, hook, idle, listen, realm } from './base.js';
import { RealBlob, RealTextDecoder, blobAt } from './blobs.js';
import { MAX_NOTE, describeBytes, noteOnce } from './notes.js';
import { focusedElement } from './tree.js';

/** Page time stands still while a blob is read. @param {string} kind @param {string} target @param {string} property @param {Blob} blob */
export async function noteContent(kind, target, property, blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer().catch(() => new ArrayBuffer(0)));
  const text = bytes.length <= MAX_NOTE ? new RealTextDecoder('utf-8', { ignoreBOM: true }).decode(bytes) : '\0';
  noteOnce({ kind, target, property, value: text.includes('\0') || text.includes('\ufffd') ? describeBytes(bytes) : text, form: 'text' });
}

/** @returns {string} what is selected, in a field or in the page */
export function selectedText() {
  const field = /** @type {HTMLInputElement | null} */ (focusedElement());
  if (typeof field?.selectionStart !== 'number') return getSelection()?.toString() ?? '';
  const text = field.value.slice(field.selectionStart, field.selectionEnd ?? 0);
  return field.type === 'password' ? '•'.repeat(text.length) : text;
}

/** @param {string} type @param {string} value */
const noteCopied = (type, value) => noteOnce({ kind: 'clipboard', target: type, value, form: 'text' });

function watchClipboard() {
  let copied = '';
  // The browser's clipboard is shared between passes, and needs a permission that a visitor's click would give.
  /** @type {import('./base.js').Hook} */
  const carryOut = (original, self, args) => (config.virtual ? RealPromise.resolve() : apply(original, self, args));
  const clipboard = realm.Clipboard?.prototype;
  hook(clipboard, 'writeText', (original, self, args) => {
    if (!args.length) return apply(original, self, args);
    copied = String(args[0]);
    noteCopied('text/plain', copied);
    return carryOut(original, self, args);
  });
  hook(clipboard, 'write', async (original, self, args) => {
    for (const item of args[0]) {
      for (const type of item.types) await noteContent('clipboard', type, '', await item.getType(type));
    }
    return carryOut(original, self, args);
  });
  hook(clipboard, 'readText', (original, self, args) => {
    noteOnce({ kind: 'browser', target: 'permission for the clipboard', value: 'asked' });
    return config.virtual ? RealPromise.resolve(copied) : apply(original, self, args);
  });

  /** What handlers of a copy event have put in place of the selection. @type {WeakMap<DataTransfer, Map<string, string>>} */
  const replacements = new WeakMap();
  hook(DataTransfer.prototype, 'setData', (original, transfer, args) => {
    apply(original, transfer, args);
    replacements.get(transfer)?.set(/^text$/i.test(args[0]) ? 'text/plain' : args[0], String(args[1]));
  });
  for (const type of ['copy', 'cut']) {
    listen(realm, type, async event => {
      if (!event.isTrusted) return;
      const selected = selectedText(), replaced = new Map();
      replacements.set(event.clipboardData, replaced);
      await idle();
      const content = event.defaultPrevented ? replaced : new Map(selected ? [['text/plain', selected]] : []);
      for (const [format, value] of content) noteCopied(format, value);
      copied = content.get('text/plain') ?? copied;
    }, { capture: true });
  }
}

/** @param {string} name @param {Blob} [blob] none for a file from a server, whose request is compared */
function noteDownload(name, blob) {
  noteOnce({ kind: 'download', target: 'file', property: 'name', value: collapse(name) || 'unnamed' });
  if (!blob) return;
  noteOnce({ kind: 'download', target: 'file', property: 'type', value: blob.type.split(';')[0] });
  void noteContent('download', 'file', 'content', blob);
}

/** @param {string} name @returns {object} a file that a visitor has agreed to save, which only notes what is written to it */
function pretendFile(name) {
  async function createWritable() {
    /** @type {BlobPart[]} */
    const parts = [];
    const write = async (/** @type {any} */ part) => void parts.push(part?.type === 'write' ? part.data : part);
    const close = async () => noteDownload(name, new RealBlob(parts));
    return Object.assign(new WritableStream({ write, close }), { write, close, seek: async () => {}, truncate: async () => {} });
  }
  return { kind: 'file', name, createWritable, queryPermission: async () => 'granted', requestPermission: async () => 'granted' };
}

function watchDownloads() {
  if (config.virtual) hook(realm, 'showSaveFilePicker', async (_original, _self, [options]) => pretendFile(options?.suggestedName ?? ''));
  if (!realm.navigation) return;
  // A link that is in no document tells nobody else of its click.
  listen(realm.navigation, 'navigate', ({ downloadRequest, destination }) => {
    if (downloadRequest !== null) noteDownload(downloadRequest, blobAt(destination.url));
  });
}

export function watchOutputs() {
  watchClipboard();
  watchDownloads();
}
