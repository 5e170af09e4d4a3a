id: mutate-unbuilt-file-survives
why: 'Rule: a patch in a package that the tests never build is NOT_APPLIED, never SURVIVED.'
file: mutate/evaluate.go
in: (*workspace).confirmReach
find: '!reached'
replace: '!reached && false'
expect: a run of go tests does not apply to a package that the test never builds
