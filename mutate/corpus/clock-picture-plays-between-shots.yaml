id: clock-picture-plays-between-shots
why: "Fixed bug: a GIF that played between screenshots could keep a frame from ever ending, and the gate gave no verdict."
file: internal/drive/page/selfmoving.js
find: |-
  soon(adopt);
replace: ""
package: ./internal/drive/clocktest
expect: "stops animated pictures between screenshots too, with a style sheet that the page does not see"
