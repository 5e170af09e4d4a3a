id: mutate-cover-hides-patch
why: 'Rule: coverage flags are dropped from GOFLAGS, because the cover tool ignores the overlay.'
file: mutate/internal/toolchain/toolchain.go
in: (*Module).takeFlags
find: '"cover"'
replace: '"none"'
expect: GOFLAGS keeps its flags and its overlay, and loses coverage
