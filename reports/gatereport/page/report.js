// The controls of a report: its timeline, and the slider between two screenshots.

/** @param {HTMLElement} viewer */
function bringToLife(viewer) {
  const stops = [...viewer.querySelectorAll('button')];
  /** @param {HTMLButtonElement} chosen */
  const show = chosen => {
    for (const stop of stops) stop.setAttribute('aria-pressed', String(stop === chosen));
    for (const frame of viewer.querySelectorAll('figure')) frame.hidden = frame.dataset.frame !== chosen.dataset.frame;
    for (const caption of viewer.querySelectorAll('.checkpoint')) caption.textContent = chosen.title;
    const strip = /** @type {HTMLElement} */ (chosen.parentElement);
    strip.scrollLeft = chosen.offsetLeft - strip.offsetLeft - (strip.clientWidth - chosen.clientWidth) / 2;
  };
  stops.forEach((stop, i) => {
    stop.addEventListener('click', () => show(stop));
    stop.addEventListener('keydown', ({ key }) => {
      const next = key === 'ArrowRight' ? stops[i + 1] : key === 'ArrowLeft' ? stops[i - 1] : undefined;
      next?.focus();
      next?.click();
    });
    if (stop.getAttribute('aria-pressed') === 'true') show(stop);
  });
  viewer.addEventListener('input', ({ target }) => {
    if (!(target instanceof HTMLInputElement) || target.type !== 'range') return;
    viewer.style.setProperty('--split', `${target.value}%`);
    for (const slider of viewer.querySelectorAll('input')) if (slider.type === 'range') slider.value = target.value;
  });
}

for (const viewer of document.querySelectorAll('.viewer')) bringToLife(/** @type {HTMLElement} */ (viewer));
