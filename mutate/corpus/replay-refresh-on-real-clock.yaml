id: replay-refresh-on-real-clock
why: 'Fixed bug: a meta refresh fired on the real clock, often after the drive had ended.'
file: internal/drive/page/delays.js
find: "Number(seconds) > 0"
replace: "false"
package: ./replay
expect: A replay follows late redirects at their page time
