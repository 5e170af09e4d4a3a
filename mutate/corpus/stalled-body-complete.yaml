id: stalled-body-complete
why: "Fixed bug: a body that stalled short of its declared length left the capture complete."
file: internal/pass/publish.go
in: "(*Result).Termination"
find: "stalled(record)"
replace: "false"
package: ./internal/pass
expect: "TestStalledBodyIsUnanswered"
