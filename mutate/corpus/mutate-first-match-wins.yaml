id: mutate-first-match-wins
why: 'Rule: a find that matches twice is not applied to either place.'
file: mutate/internal/patch/match.go
in: (*goFile).matchOnce
find: 'len(found) == 1'
replace: 'len(found) >= 1'
expect: a Go patch refuses to choose between matches
