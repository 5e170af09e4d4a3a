id: proxy-first-answer-again
why: 'Rule: answers to one URL come in recorded order.'
file: internal/traffic/replay.go
in: (*replayed).pick
find: 's.used[entry] = use'
replace: 's.used[entry] = use && false'
package: ./internal/traffic
expect: Replay answers in recorded order, and then repeats the last
