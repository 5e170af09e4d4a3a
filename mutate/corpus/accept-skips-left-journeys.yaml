id: accept-skips-left-journeys
why: "Bug: a cause that was accepted still failed in the journeys that the check had left out."
file: baseline/accept.go
in: "(*checker).expect"
find: "c.stop != nil"
replace: "c.stop != nil && false"
package: ./baseline
expect: "Accepting one of two causes holds in every journey, also where the check stopped early or the other cause came first"
