id: replay-sent-messages-lost
why: 'Fixed bug: a replay did not list what the page sent, so every WebSocket dialogue failed the gate.'
file: internal/traffic/socket.go
in: (*Proxy).serveSocket
find: 'x.record.Sent = append(x.record.Sent, <-said...)'
replace: 'if sent := <-said; !got.stream.replayed { x.record.Sent = append(x.record.Sent, sent...) }'
package: ./replay
expect: A replay repeats a WebSocket dialogue
