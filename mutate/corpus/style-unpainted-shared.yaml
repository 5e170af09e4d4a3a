id: style-unpainted-shared
why: "Bug: user-select was taken from an alike element, and no pixel showed it."
file: internal/drive/page/style.js
find: "'user-select touch-action"
replace: "'touch-action"
package: ./gate/browsertest
expect: "The gate sees a style that no picture shows, on one of alike rows"
