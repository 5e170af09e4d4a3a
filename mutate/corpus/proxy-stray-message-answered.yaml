id: proxy-stray-message-answered
why: 'Rule: a WebSocket message that was not recorded must not get the recorded answer.'
file: internal/proxy/stream.go
in: (*Stream).Sync
find: 'current.digest != s.plannedDigest(s.anchored)'
replace: 'false'
package: ./internal/proxy
expect: Stream replayed does not answer another message
