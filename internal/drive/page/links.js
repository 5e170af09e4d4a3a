// The links that a crawl can follow, hidden ones too.
import { factsOf } from './facts.js';
import { allRoots } from './tree.js';

const MAX_LINKS_TOLD = 20_000;
/** @type {Set<string>} */
const toldLinks = new Set();

/** @returns {{title: string, links: object[]}} the facts of each link to another page that the driver has not been told of */
export function newLinks() {
  const links = [], containers = new Map();
  for (const link of allRoots().flatMap(root => [...root.querySelectorAll('a[href], area[href]')])) {
    const address = URL.parse(link.getAttribute('href') ?? '', document.baseURI)?.href.replace(/#(?![/!]).*/, '');
    if (!address?.startsWith('http') || toldLinks.has(address) || toldLinks.size === MAX_LINKS_TOLD) continue;
    toldLinks.add(address);
    links.push(factsOf(link, containers));
  }
  return { title: document.title.slice(0, 200), links };
}
