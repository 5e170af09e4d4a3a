import { animate as anime } from 'animejs';
import $ from 'jquery';
import lottie from 'lottie-web/build/player/lottie_light.js';
import { animate as motion } from 'motion';
import { showSprings } from './springs.js';

const [animeB, motionB] = document.querySelectorAll('#anime-b, #motion-b');
const still = k => ({ a: 0, k });
const slide = {
  v: '5.7.0', fr: 30, ip: 0, op: 15, w: 40, h: 20,
  layers: [{
    ty: 1, ln: 'slide-a', sw: 10, sh: 10, sc: '#ff0000', ip: 0, op: 15, st: 0,
    ks: { o: still(100), p: { a: 1, k: [{ t: 0, s: [0, 0], i: { x: 1, y: 1 }, o: { x: 0, y: 0 } }, { t: 14, s: [30, 0] }] } },
  }],
};

anime('#anime-a', { x: 100, duration: 400 }); // anime-a
anime(animeB, { opacity: 0.2, duration: 400, delay: 600 }); // anime-b
motion('#motion-a', { x: 100 }, { duration: 0.4 }); // motion-a
motion(motionB, { opacity: 0.2 }, { duration: 0.4 }); // motion-b
$('#jquery-a').animate({ left: 100 }, 400); // jquery-a
$('#jquery-b').fadeOut(400); // jquery-b
lottie.loadAnimation({ container: document.querySelector('#lottie-a'), animationData: slide, loop: false }); // slide-a
lottie.loadAnimation({ container: document.querySelector('#lottie-b'), path: 'slide.json', loop: false }); // slide-b
showSprings(document.querySelector('main'));

let width = 40;
requestAnimationFrame(function grow() {
  document.querySelector('#own').style.width = `${width++}px`; // own
  if (width < 60) requestAnimationFrame(grow);
});
