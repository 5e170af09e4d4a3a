id: empty-cells-not-clicked
why: "Fixed bug: an empty cell under a delegated listener was never clicked, so a taken seat that could be booked passed."
file: internal/drive/page/discovery.js
find: "...plain, ...cells]"
replace: "...plain]"
package: ./gate/browsertest
expect: "Where one listener serves a row of empty cells, the gate sees a click on one that is taken"
