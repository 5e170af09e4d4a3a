id: replay-reconnects-at-once
why: 'Fixed bug: an event source reconnected at a page time that differed between passes.'
file: internal/drive/reconnect.go
in: "(*network).delayReconnection"
find: 'max(delay, gridMs)'
replace: 'min(delay, gridMs)'
package: ./replay
expect: A replay reconnects an event source in page time
