id: outline-under-forced-colours
why: "Fixed bug: a transparent focus outline shows only under forced colours, which no journey had, so its loss passed."
file: internal/drive/page/glance.js
find: "? BY_OUTLINE : ''"
replace: "? '' : ''"
package: ./gate/browsertest
expect: "A transparent focus outline is compared under forced colours"
