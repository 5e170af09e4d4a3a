// What a document tells browsers, search engines and link previews about itself.
import { collapse } from './base.js';
import { changesOf, dataText } from './notes.js';
import { attribute } from './tree.js';

/** @typedef {import('./notes.js').Note} Note */

/** Any other name is the page's own, and counts by what its code makes of it. */
const READ_BY_OTHERS = new RegExp('^(description|keywords|author|creator|publisher|copyright|robots|viewport|theme-color|(supported-)?color-schemes?|referrer|application-name|rating|'
  + 'format-detection|mobile-web-app-capable|google|yandex|slurp|news_keywords|thumbnail|title|subject|language|monetization|pinterest.*)$|bot(-\\w+)?$|verif|validate|'
  + '^(og|twitter|article|product|book|profile|music|video|fb|al|fediverse):|^(apple-|msapplication-|citation_|dc\\.|dcterms\\.|geo\\.)');
const ACTED_ON = /^(content-security-policy|refresh|content-language|default-style)$/;
/** These say how the page is built and loaded. */
const LOADING = /^(stylesheet|(module)?preload|prefetch|preconnect|dns-prefetch|prerender|expect|compression-dictionary|import)$/;
const PICTURES = /^((og|twitter):image(:url|:src|:secure_url)?|msapplication-\w*(image|logo)|thumbnail)$/;

/** @param {string} list @returns {string} its settings, whatever their order and spelling */
const sortedSettings = list => list.toLowerCase().replace(/\s*([=:])\s*/g, '$1').replace(/\.0+\b/g, '').split(/[\s,;]+/).filter(Boolean).sort().join(', ');
/** @param {string} address @returns {string} */
const resolved = address => URL.parse(address, document.baseURI)?.href ?? address;

/** @param {Element} meta @returns {Omit<Note, 'kind'>[]} */
function metaNotes(meta) {
  const [name, property, header] = ['name', 'property', 'http-equiv'].map(which => attribute(meta, which).toLowerCase().trim());
  const key = property || attribute(meta, 'itemprop') || (READ_BY_OTHERS.test(name) ? name : '') || (ACTED_ON.test(header) ? header : '');
  const value = collapse(attribute(meta, 'content')), note = { target: `meta ${key}`, property: attribute(meta, 'media'), value };
  if (!key || key.includes('nonce')) return [];
  if (key === 'content-security-policy') return [{ ...note, form: 'policy' }];
  if (PICTURES.test(key) && value) return [{ ...note, value: resolved(value), form: 'file' }];
  return [/^(robots|viewport|format-detection)$|bot$/.test(key) ? { ...note, value: sortedSettings(value) } : note];
}

/** @param {Element} link @returns {Omit<Note, 'kind'>[]} */
function linkNotes(link) {
  const relations = attribute(link, 'rel').toLowerCase().split(/\s+/).filter(relation => relation && relation !== 'shortcut');
  if (relations.some(relation => LOADING.test(relation))) return [];
  return relations.map(relation => {
    const form = relation === 'manifest' ? 'manifest' : /icon|startup-image|image_src/.test(relation) ? 'file' : undefined;
    const qualifiers = (form ? ['sizes', 'media', 'color'] : ['hreflang', 'type', 'media']).map(name => attribute(link, name).toLowerCase());
    return { target: collapse(`link ${relation} ${qualifiers.join(' ')}`), value: resolved(attribute(link, 'href')), form };
  });
}

/** @param {Element} script @returns {any[]} the things that it describes, or its text if that is no JSON */
function thingsIn(script) {
  try {
    return [JSON.parse(script.textContent)].flat().flatMap(({ '@graph': graph, ...shared }) => (graph ? [graph].flat().map(thing => ({ ...shared, ...thing })) : [shared]));
  } catch {
    return [`not valid: ${collapse(script.textContent)}`];
  }
}

/** @returns {Omit<Note, 'kind'>[]} a note for each thing, named by what it is, since their order means nothing */
function linkedDataNotes() {
  const things = [...document.querySelectorAll('script[type="application/ld+json" i]')].flatMap(thingsIn);
  const types = things.map(thing => String(thing['@type'] ?? ''));
  return things.map((thing, i) => {
    const hasTwin = types.indexOf(types[i]) !== types.lastIndexOf(types[i]);
    return { target: collapse(`JSON-LD ${types[i]} ${hasTwin ? thing['@id'] ?? thing.name ?? '' : ''}`), value: dataText(thing), form: 'json' };
  });
}

const sendHead = changesOf('head');

/** The title, the language and the direction are in the tree. */
export function readHead() {
  /** @type {Omit<Note, 'kind'>[]} */
  const notes = [
    { target: 'encoding', value: document.characterSet },
    ...[...document.querySelectorAll('meta')].flatMap(metaNotes),
    ...[...document.querySelectorAll('link[href]')].flatMap(linkNotes),
    ...linkedDataNotes(),
  ];
  // A base that leads where the document's own address does changes nothing.
  if (resolved('.') !== URL.parse('.', location.href)?.href && document.querySelector('base[href]')) notes.push({ target: 'base', value: document.baseURI });
  const base = document.querySelector('base[target]');
  if (base) notes.push({ target: 'base', property: 'target', value: attribute(base, 'target') });
  sendHead(new Map(notes.map(note => [`${note.target} ${note.property} ${note.value}`, { kind: 'head', ...note }])));
}
