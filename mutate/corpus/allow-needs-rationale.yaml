id: allow-needs-rationale
why: 'Rule: a pasted entry must not work until someone has given a reason.'
file: gate/allow.go
in: Allow.problem
find: 'strings.TrimSpace(a.Rationale) == ""'
replace: 'false'
package: ./gate
expect: 'An allow entry is refused without a rationale'
