id: mutate-check-skips-types
why: 'Rule: mutate check fails on a patch that does not type-check.'
file: mutate/internal/toolchain/typecheck.go
in: (*Checker).Accepts
find: 'len(c.Problems(files)) == 0'
replace: 'true'
package: ./mutate
expect: a check finds a type error
