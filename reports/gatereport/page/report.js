// The controls of a report: each film strip, and the slider between two screenshots.

/** @param {HTMLElement} viewer */
function bringToLife(viewer) {
  const stops = [...viewer.querySelectorAll('button')], frames = [...viewer.querySelectorAll('figure')];
  /** @param {number} chosen */
  const show = chosen => {
    stops.forEach((stop, i) => {
      stop.setAttribute('aria-pressed', String(i === chosen));
      // A strip is one stop for the Tab key, and the arrow keys move within it.
      stop.tabIndex = i === chosen ? 0 : -1;
      frames[i].hidden = i !== chosen;
    });
    const stop = stops[chosen], strip = /** @type {HTMLElement} */ (stop.parentElement);
    strip.scrollLeft = stop.offsetLeft - strip.offsetLeft - (strip.clientWidth - stop.clientWidth) / 2;
  };
  stops.forEach((stop, i) => {
    stop.addEventListener('click', () => show(i));
    stop.addEventListener('keydown', event => {
      const next = { ArrowLeft: i - 1, ArrowRight: i + 1, Home: 0, End: stops.length - 1 }[event.key];
      if (next === undefined || !stops[next] || event.altKey || event.metaKey) return;
      event.preventDefault();
      show(next);
      stops[next].focus();
    });
  });
  if (stops.length) show(stops.length - 1);
  viewer.addEventListener('input', ({ target }) => {
    if (!(target instanceof HTMLInputElement) || target.type !== 'range') return;
    viewer.style.setProperty('--split', `${target.value}%`);
    for (const slider of viewer.querySelectorAll('input')) if (slider.type === 'range') slider.value = target.value;
  });
}

for (const viewer of document.querySelectorAll('.viewer')) bringToLife(/** @type {HTMLElement} */ (viewer));
