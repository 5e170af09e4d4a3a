// The files behind data: and blob: addresses, which no proxy sees.
import { apply, hook } from './base.js';

/** Larger pictures and sounds are not read. */
const MAX_BLOB = 16 << 20;
/** @type {Map<string, Blob>} */
const liveBlobs = new Map();
/** The pictures and sounds among them, which pages revoke as soon as they have loaded. @type {Map<string, {type: string, bytes: Uint8Array}>} */
const readBlobs = new Map();
const MAX_READ_BLOBS = 64;
export const { Blob: RealBlob, TextDecoder: RealTextDecoder } = globalThis;

/** @param {string} address @returns {{type: string, bytes: Uint8Array} | undefined} */
function decodeDataAddress(address) {
  const comma = address.indexOf(','), header = address.slice(5, comma).toLowerCase();
  const text = address.slice(comma + 1).split('#')[0].replace(/%([\da-f]{2})/gi, (_escape, code) => String.fromCharCode(parseInt(code, 16)));
  try {
    const letters = /;\s*base64$/.test(header) ? atob(text) : text, bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    return { type: header.split(';')[0], bytes };
  } catch {
    return undefined;
  }
}

/** @param {string} address @returns {{type: string, bytes: Uint8Array} | undefined} the picture or sound at a data: or blob: address */
export const embeddedAt = address => (address.startsWith('data:') ? decodeDataAddress(URL.parse(address)?.href ?? '') : readBlobs.get(address));

/** @param {string} address @returns {Blob | undefined} */
export function blobAt(address) {
  const data = address.startsWith('data:') ? embeddedAt(address) : undefined;
  return data ? new RealBlob([/** @type {BlobPart} */ (data.bytes)], { type: data.type }) : liveBlobs.get(address.split('#')[0]);
}

export function watchBlobs() {
  hook(URL, 'createObjectURL', (original, self, args) => {
    const address = apply(original, self, args), [blob] = args;
    if (!(blob instanceof RealBlob)) return address;
    liveBlobs.set(address, blob);
    if (blob.size > MAX_BLOB || !/^(image\/(?!jpeg)|audio\/|video\/)/.test(blob.type)) return address;
    blob.arrayBuffer().then(buffer => {
      readBlobs.set(address, { type: blob.type, bytes: new Uint8Array(buffer) });
      if (readBlobs.size > MAX_READ_BLOBS) readBlobs.delete(readBlobs.keys().next().value ?? '');
    }, () => {});
    return address;
  });
  hook(URL, 'revokeObjectURL', (original, self, args) => {
    liveBlobs.delete(args[0]);
    return apply(original, self, args);
  });
}
