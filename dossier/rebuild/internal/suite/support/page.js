// Reads the text of a page as the server sends it. What scripts add later is the gate's business.

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };

/** @param {string} text */
function decode(text) {
  return text.replace(/&(?:#x([0-9a-f]{1,5})|#(\d{1,6})|(\w+));/gi, (whole, hex, decimal, name) =>
    name ? (ENTITIES[name] ?? whole) : String.fromCodePoint(hex ? parseInt(hex, 16) : Number(decimal)),
  );
}

/** @param {string} text */
export const squash = (text) => text.replace(/\s+/g, '');

/**
 * @param {string} html
 * @returns {{title: string, links: string[], pieces: string[]}} pieces are the texts between tags
 */
export function readPage(html) {
  const shown = html.replace(/<!--[^]*?-->|<(script|style|template|noscript|svg)\b[^]*?<\/\1>/gi, '');
  const title = /<title\b[^>]*>([^]*?)<\/title>/i;
  return {
    title: decode(title.exec(shown)?.[1] ?? '').trim(),
    links: [...shown.matchAll(/<a\s(?:[^>]*?\s)?href="([^"]*)"/gi)].map((match) => decode(match[1])),
    pieces: shown.replace(title, '').split(/<(?:"[^"]*"|[^>"])*>/).map((piece) => decode(piece).trim()).filter(Boolean),
  };
}

/**
 * Finds a text that starts and ends at a tag, however the markup cuts it up: "10" is not in "100".
 * @param {string[]} pieces
 * @param {string} text
 * @param {number} from
 * @returns {number} the index after its last piece, or -1
 */
export function findText(pieces, text, from) {
  const wanted = squash(text);
  for (let start = from; start < pieces.length; start++) {
    let joined = '';
    for (let end = start; end < pieces.length && wanted.startsWith(joined); end++) {
      joined += squash(pieces[end]);
      if (joined === wanted) return end + 1;
    }
  }
  return -1;
}
