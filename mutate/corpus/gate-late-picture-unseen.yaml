id: gate-late-picture-unseen
why: "Bug: strict passed a changed picture that a click brought in out of view."
file: internal/judge/compare.go
in: "judgeOnce"
find: "o.Compare == Strict"
replace: "o.Compare == Strict && false"
package: ./gate/browsertest
expect: "Out of view, the gate sees a picture that a click brings in"
