id: proxy-backlog-delivered
why: 'Fixed bug: a later live pass could get the messages that piled up while it waited for the first.'
file: internal/traffic/stream.go
in: (*Stream).dueAsHeard
find: 'after < 0'
replace: 'false'
package: ./internal/traffic
expect: Stream ignores what piled up while it waited for its guide
