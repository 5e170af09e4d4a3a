id: verdict-unmeasured-perturbation
why: 'Rule: a control that could not be read must not report an empty list.'
file: internal/judge/perturbation.go
in: addControls
find: 'measured || len(perturbed) > 0'
replace: 'measured || len(perturbed) >= 0'
package: ./internal/judge
expect: 'The hooks control claims nothing if its pass crashed'
