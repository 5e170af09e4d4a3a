// All that leaves no mark on screen, in one place for the driver.
import { collapse, config, inWindow, realm } from './base.js';
import { watchBlobs } from './blobs.js';
import { readHead } from './head.js';
import { isOwnRealm, noteOnce } from './notes.js';
import { selectedText, watchOutputs } from './outputs.js';
import { leaveHandlers, offerSharing, readPopups, watchPrompts } from './prompts.js';
import { readSound, watchSound } from './sound.js';
import { readStores, watchStores } from './stores.js';

/** It comes before installWork, so that page time also waits for what these hooks do after a call. */
export function installOffscreen() {
  if (inWindow) offerSharing();
  if (config.plain) return;
  if (isOwnRealm) watchStores();
  watchPrompts();
  if (!inWindow) return;
  watchBlobs();
  watchOutputs();
  watchSound();
}

/** Sends what has changed since the last checkpoint, and no hook has told. @returns {boolean[]} as leaveHandlers does */
export function readOffscreen() {
  if (config.plain) return [];
  readSound();
  readPopups();
  const selection = collapse(selectedText());
  if (selection) noteOnce({ kind: 'dom', target: 'document', property: 'selection', value: selection });
  if (realm.top !== realm) return [];
  readStores();
  readHead();
  return leaveHandlers();
}
