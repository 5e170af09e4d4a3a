// Every way in which a page can read the time.
import { apply, config, construct, defineProperty, hook, hookProperty, realm, tellDriver } from './base.js';
import { clock, elapsed } from './time.js';

const RealDate = Date;

/** @returns {number} */
export function wallTime() {
  return Math.floor(config.epoch + clock.born + elapsed());
}

/** Starts the calendar at the epoch. It does so on the real clock too, so that both sides show the same day. */
export function installDates() {
  hook(RealDate, 'now', wallTime);
  realm.Date = new Proxy(RealDate, {
    apply: () => new RealDate(wallTime()).toString(),
    construct: (original, args, newTarget) => construct(original, args.length ? args : [wallTime()], newTarget),
  });
  defineProperty(RealDate.prototype, 'constructor', { value: realm.Date });
  const formats = Intl.DateTimeFormat.prototype;
  hook(formats, 'formatToParts', (original, self, [date]) => apply(original, self, [date === undefined ? wallTime() : date]));
  hookProperty(formats, 'format', {
    get(original, self) {
      const format = apply(original, self, []);
      return (/** @type {unknown} */ date) => format(date === undefined ? wallTime() : date);
    },
  });
  hookProperty(Performance.prototype, 'timeOrigin', { get: () => config.epoch + clock.born });
  installTemporal();
}

function installTemporal() {
  const now = realm.Temporal?.Now;
  const instant = () => realm.Temporal.Instant.fromEpochMilliseconds(wallTime());
  const zoned = (/** @type {unknown} */ zone) => instant().toZonedDateTimeISO(zone ?? now.timeZoneId());
  hook(now, 'instant', instant);
  hook(now, 'zonedDateTimeISO', (_original, _self, [zone]) => zoned(zone));
  for (const kind of ['DateTime', 'Date', 'Time']) hook(now, `plain${kind}ISO`, (_original, _self, [zone]) => zoned(zone)[`toPlain${kind}`]());
}

/** Makes every stopwatch read page time. */
export function installStopwatches() {
  hook(Performance.prototype, 'now', elapsed);
  /** @type {WeakMap<Event, number>} */
  const stamps = new WeakMap();
  hookProperty(Event.prototype, 'timeStamp', {
    get(_original, event) {
      if (!stamps.has(event)) stamps.set(event, elapsed());
      return stamps.get(event);
    },
  });
  hookProperty(realm.IntersectionObserverEntry?.prototype, 'time', { get: elapsed });
  hook(Performance.prototype, 'mark', (original, self, [name, options]) => apply(original, self, [name, { startTime: elapsed(), ...options }]));
  hook(Performance.prototype, 'measure', (original, self, [name, start, end]) => {
    const options = typeof start === 'object' && start ? start : { start: start ?? 0, end };
    const open = options.end === undefined && (options.duration === undefined || options.start === undefined);
    return apply(original, self, [name, open ? { ...options, end: elapsed() } : options]);
  });
  flattenLoadTimings();
}

/** In page time the network takes none, and real figures would differ on every pass. */
function flattenLoadTimings() {
  const isOwn = (/** @type {string} */ type) => type === 'mark' || type === 'measure';
  for (const name of ['startTime', 'duration']) {
    hookProperty(PerformanceEntry.prototype, name, { get: (original, entry) => (isOwn(entry.entryType) ? apply(original, entry, []) : 0) });
  }
  for (const kind of ['PerformanceResourceTiming', 'PerformanceNavigationTiming', 'PerformanceTiming']) {
    const prototype = realm[kind]?.prototype ?? {};
    for (const name of Object.getOwnPropertyNames(prototype).filter(key => /(Start|End|Loading|Interactive|Complete)$/.test(key))) {
      hookProperty(prototype, name, {
        get: (original, self) => (kind === 'PerformanceTiming' && apply(original, self, []) ? config.epoch + clock.born : 0),
      });
    }
  }
  hook(PerformanceObserver.prototype, 'observe', (original, self, [options]) => {
    const entryTypes = options?.entryTypes?.filter(isOwn);
    if (!(options?.entryTypes ?? [options?.type]).every(isOwn)) tellDriver('withheld', '');
    if (entryTypes?.length) apply(original, self, [{ entryTypes }]);
    else if (isOwn(options?.type)) apply(original, self, [options]);
  });
}
