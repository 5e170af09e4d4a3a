id: font-deadline
why: "Fixed bug: a slow font ran out the browser's real-time deadline on the live side alone, which gave a false FAIL."
file: internal/drive/page/fonts.js
find: "realDisplay?.set?.call(face, 'swap');"
replace: ""
package: ./capture
expect: "The page's world uses a font however late it comes"
