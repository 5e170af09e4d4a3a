import { animated, useSpring } from '@react-spring/web';
import { createElement, useEffect } from 'react';
import { createRoot } from 'react-dom/client';

function Fade() {
  const style = useSpring({ from: { opacity: 0 }, to: { opacity: 1 } }); // spring-a
  return createElement(animated.div, { id: 'spring-a', style });
}

function Nudge() {
  const [style, spring] = useSpring(() => ({ x: 0 }));
  useEffect(() => {
    setTimeout(() => {
      spring.start({ x: 100 }); // spring-b
    }, 2500);
  }, [spring]);
  return createElement(animated.div, { id: 'spring-b', style });
}

export function showSprings(root) {
  createRoot(root).render([createElement(Fade, { key: 1 }), createElement(Nudge, { key: 2 })]);
}
