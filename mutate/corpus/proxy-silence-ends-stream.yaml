id: proxy-silence-ends-stream
why: 'Fixed bug: a message that came after 2.5 s of silence was left out of the archive.'
file: internal/traffic/stream.go
in: (*Stream).dueAsHeard
find: 'latest(closes, s.anchors[0].real.Add(listenFor))'
replace: 'latest(closes, closes)'
package: ./internal/traffic
expect: Stream hears a message after a long silence
