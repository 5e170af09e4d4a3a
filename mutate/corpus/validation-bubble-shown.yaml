id: validation-bubble-shown
why: "The bubble of a required field moves on the real clock, which made any such form INCOMPLETE."
file: internal/drive/page/validation.js
find: "  event.preventDefault();\n"
replace: ""
package: ./gate/browsertest
expect: "A server with state passes against itself, signed in, reset and masked, with a field that the browser objects to"
