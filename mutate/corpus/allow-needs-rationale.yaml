id: allow-needs-rationale
why: 'Rule: a pasted entry must not work until someone has given a reason.'
file: internal/judge/allow.go
in: Allow.problem
find: 'strings.TrimSpace(a.Rationale) == ""'
replace: 'false'
package: ./internal/judge
expect: 'An allow entry is refused without a rationale'
