id: accept-only-listed-journeys
why: "Bug: a cause that was accepted still failed where another had changed the same field first."
file: baseline/accept.go
in: "(*checker).expect"
find: "t.Report.Verdict == gate.Fail"
replace: "t.Report.Verdict == gate.Fail && i >= compared"
package: ./baseline
expect: "Accepting one of two causes holds in every journey, also where the check stopped early or the other cause came first"
