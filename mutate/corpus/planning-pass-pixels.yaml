id: planning-pass-pixels
why: 'Fixed bug: looking for controls moved scaled text by a pixel in the planning pass, and an unchanged page was INCOMPLETE.'
file: internal/judge/pair/pair.go
in: 'Pair.ruleOutPlanning'
find: 't.Live = t.Live[1:]'
replace: ''
package: ./gate/browsertest
expect: 'Where looking for controls changes only pixels the pass that looked is not held against the others'
