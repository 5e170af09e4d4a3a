// Reads an archive's HTML report. marked is the colour of the picture in the middle of the first outline.
(async () => {
  const outline = document.querySelector('.close-up rect').getBBox();
  const picture = new Image();
  picture.src = document.querySelector(document.querySelector('.close-up use').getAttribute('href')).getAttribute('href');
  await picture.decode();
  const context = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
  context.drawImage(picture, 0, 0);
  return {
    active: document.querySelectorAll('img, script, iframe').length,
    styled: getComputedStyle(document.querySelector('.behaviour')).display === 'grid',
    marked: [...context.getImageData(outline.x + outline.width / 2, outline.y + outline.height / 2, 1, 1).data].slice(0, 3),
    card: document.querySelector('.behaviour').textContent,
    refusal: document.querySelector('#transcript .fail').textContent,
    requests: document.querySelectorAll('#requests .bars').length,
    curves: document.querySelectorAll('.easing polyline').length,
  };
})();
