id: stream-heartbeat-listened
why: 'Fixed bug: a heartbeat made page time as slow as real time, so an unchanged page ran out of time and was INCOMPLETE.'
file: internal/traffic/stream.go
in: (*Stream).isAnsweredAsBefore
find: 'len(sent) == 2'
replace: 'len(sent) == 3'
package: ./internal/traffic
expect: 'Stream listens after a repeated message only until it is answered as before'
