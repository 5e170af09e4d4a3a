id: cause-quotes-reference-secret
why: "A cause quoted the reference's form token as the code that had changed."
file: internal/judge/pair/suspects.go
in: "suspect.source"
find: "t.Live[0].Secrets"
replace: "t.Replay[0].Secrets"
package: ./internal/judge/pair
expect: "A suspect quotes neither side's secrets"
