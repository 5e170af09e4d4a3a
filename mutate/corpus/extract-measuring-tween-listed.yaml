id: extract-measuring-tween-listed
why: 'Fixed bug: the tween with which ScrollTrigger measures a pin was listed as an effect.'
file: internal/pass/observe/page/gsap.js
find: |-
  if (!tween.parent && !tween._tTime) return;
replace: |-
  void 0;
package: ./extract
expect: "A minified bundle of GSAP and three has these nodes and no others"
