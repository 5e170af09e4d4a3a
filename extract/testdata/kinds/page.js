const byId = id => document.getElementById(id);

const style = document.head.appendChild(document.createElement('style'));
style.textContent = `#injected { animation: injected 1s infinite }
  @keyframes injected { to { opacity: 0 } }`; // injected

const name = ['in', 'serted'].join('');
const { sheet } = document.head.appendChild(document.createElement('style'));
sheet.insertRule(`@keyframes ${name} { to { opacity: 0 } }`); // inserted
sheet.insertRule(`#inserted { animation: ${name} 1s infinite }`);

const root = byId('host').attachShadow({ mode: 'closed' });
root.innerHTML = `<p id="shaded">shaded</p><style>p { animation: shade 1s infinite }
  @keyframes shade { to { opacity: 0 } }</style>`; // shaded

new Animation(new KeyframeEffect(byId('constructed'), { opacity: [0, 1] }, { duration: 230, easing: 'ease-in' })).play(); // constructed

const held = byId('held').animate([{ opacity: 0, easing: 'ease-out' }, { opacity: 1 }], 240); // held
held.pause();

document.createElement('b').animate({ opacity: 0 }, 100);

byId('scripted').style.transition = 'opacity 140ms ease'; // scripted

setTimeout(() => {
  document.body.classList.add('on');
  const brief = document.body.appendChild(Object.assign(document.createElement('p'), { id: 'brief', className: 'brief' }));
  setTimeout(() => brief.remove(), 60);
}, 1500);

let ticks = 0;
byId('interval').style.marginLeft = '0px';
const interval = setInterval(() => {
  byId('interval').style.marginLeft = `${++ticks}px`; // interval
  byId('variable').style.setProperty('--turn', `${ticks * 2}deg`); // variable
  byId('rolling').setAttribute('cx', ticks); // rolling
  byId('counter').textContent = ticks;
  if (ticks === 20) clearInterval(interval);
}, 20);

addEventListener('scroll', () => { // listener
  byId('follower').style.translate = `${scrollY / 100}px`; // follower
});

byId('still').getContext('2d').fillRect(0, 0, 4, 4); // still

byId('go').onclick = () => {
  document.documentElement.classList.add('pressed');
  byId('switch').style.marginLeft = '9px';
  held.play();
  byId('begins').beginElement();
  window.slide(byId('helped'), 300); // helped
};

// What a page can rely on of its inline styles, whatever the hooks do.
const inline = byId('switch').style;
inline.cssText = 'color: red';
byId('switch').style = 'color: blue; top: 1px';
window.styleFacts = [inline === byId('switch').style, inline instanceof CSSStyleDeclaration, [...inline].join(), inline.length, inline[0], inline.cssText,
  CSSStyleDeclaration.prototype.getPropertyValue.call(inline, 'top'), 'color' in inline, String(inline), Object.keys({}).length, Error.stackTraceLimit,
  typeof Error.prepareStackTrace].join('|');
