id: clock-worker-replies-reversed
why: "Fixed bug: workers' replies came in whatever order the threads finished."
file: internal/drive/page/messages.js
find: |-
  reply.place <= place
replace: |-
  reply.place >= place
package: ./replay
expect: "A replay takes the replies of workers in the order of their making"
