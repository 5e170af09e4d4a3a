id: mutate-signature-breaks-child-build
why: 'Rule: a changed signature that breaks a program which the test builds is NOT_BUILT.'
file: mutate/mutant.go
in: (*workspace).compileOutside
find: 'm.changesAPI'
replace: 'false'
expect: a run of go tests does not credit a signature that breaks such a program
