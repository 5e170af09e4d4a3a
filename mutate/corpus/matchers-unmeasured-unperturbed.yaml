id: matchers-unmeasured-unperturbed
why: 'Rule: BeUnperturbed cannot pass when nothing was measured.'
file: matchers/be_unperturbed.go
in: BeUnperturbed
find: 'r.Perturbed == nil'
replace: 'false'
package: ./matchers
expect: 'a matcher refuses perturbation that was not measured'
