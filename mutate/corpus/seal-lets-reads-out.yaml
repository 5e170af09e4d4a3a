id: seal-lets-reads-out
why: "Rule: under a seal not even a GET reaches a server."
file: internal/traffic/outbox.go
in: "(*outbox).seal"
find: "o.inForce.Sealed, o.inForce.Holding = true, true"
replace: "o.inForce.Holding = true"
package: ./internal/drive/clocktest
expect: "A seal stops a read that was queued before it"
