id: clock-xhr-timeout-lost
why: "Fixed bug: a request's timeout ran on the real clock, so it never came while the driver held the request."
file: internal/drive/page/delays.js
find: |-
  if (request.readyState === request.OPENED) arm(request, clock.now);
replace: ""
package: ./replay
expect: "A replay waits for a slow API, and leaves long polls to their timeouts"
