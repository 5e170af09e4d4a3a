id: clock-webgl-held-from-page
why: "Rule: a page that copies its WebGL canvas gets the frame that it has just drawn."
file: internal/drive/page/webgl.js
find: |-
  if (state?.held.length) releaseCalls(state, 'page');
replace: |-
  void state;
package: ./internal/drive/clocktest
expect: "A canvas under the clock shows the page itself the WebGL frame that it has just drawn"
