id: mutate-child-build-error-seems-caught
why: 'Rule: a patch that only breaks the build of a program that the test builds is NOT_BUILT.'
file: mutate/mutant.go
in: (*workspace).compileOutside
find: 'len(targets) == 0'
replace: 'true'
expect: a run of go tests does not credit a compile error in such a program
