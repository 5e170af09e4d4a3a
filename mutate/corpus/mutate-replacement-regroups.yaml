id: mutate-replacement-regroups
why: 'Rule: a replacement keeps its own precedence, or another bug than the recorded one is measured.'
file: mutate/internal/patch/match.go
in: (*goFile).replace
find: 'text = "(" + text + ")"'
replace: ''
expect: a Go patch replaces a looser operand in parentheses
