import { gsap } from 'gsap';
import { ScrollTrigger } from 'gsap/ScrollTrigger';
import { drawScene } from './scene.js';

gsap.registerPlugin(ScrollTrigger);
const mesh = drawScene(document.getElementById('stage'));

gsap.to('#box', { x: 100, duration: 0.5, ease: 'back.out(2)' }); // box
gsap.from('li', { opacity: 0, duration: 0.2, stagger: 0.1 }); // items
gsap.to(mesh.rotation, { z: 1, duration: 0.3, repeat: 1, yoyo: true }); // mesh

const reveal = gsap.timeline({ paused: true });
reveal.fromTo('#panel', { scale: 0 }, { scale: 1, duration: 0.25, ease: 'none' }); // panel
document.getElementById('open').onclick = () => reveal.play();

gsap.to('#open', { y: 5, paused: true });
gsap.set('#open', { x: 1 });

gsap.timeline({ scrollTrigger: { trigger: '#far', start: 'top 80%', scrub: 0.5 } })
  .to('#far', { x: 50 }); // far
ScrollTrigger.create({ trigger: '#pinned', end: '+=200', pin: true }); // pinned
