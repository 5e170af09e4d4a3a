id: proxy-stray-message-answered
why: 'Rule: a WebSocket message that was not recorded must not get the recorded answer.'
file: internal/traffic/stream.go
in: (*Stream).Sync
find: 'planned != current.digest'
replace: 'false'
package: ./internal/traffic
expect: Stream replayed does not answer another message
