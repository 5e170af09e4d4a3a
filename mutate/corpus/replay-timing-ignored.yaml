id: replay-timing-ignored
why: 'Rule: --restore-timing holds each response until its recorded time.'
file: replay/replay.go
in: Run
find: 'options.RestoreTiming'
replace: 'false'
package: ./replay
expect: A replay keeps the recorded schedule when asked
