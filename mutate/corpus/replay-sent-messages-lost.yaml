id: replay-sent-messages-lost
why: 'Fixed bug: a replay did not list what the page sent, so every WebSocket dialogue failed the gate.'
file: internal/traffic/replay.go
in: (*replayed).socket
find: 'x.record.Messages = stream.dialogue()'
replace: 'x.record.Messages = nil'
package: ./replay
expect: A replay repeats a WebSocket dialogue
