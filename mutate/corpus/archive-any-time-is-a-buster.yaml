id: archive-any-time-is-a-buster
why: 'Rule: only the time of the request is exempt from the merge check; another time may name a resource.'
file: archive/merge.go
in: readsClock
find: 't.Sub(now).Abs() <= clockSlack'
replace: 'true'
package: ./archive
expect: Publish with a volatile key refuses times that are not now
