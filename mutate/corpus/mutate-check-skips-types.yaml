id: mutate-check-skips-types
why: 'Rule: mutate check fails on a patch that does not type-check.'
file: mutate/internal/toolchain/typecheck.go
in: (*Checker).accepts
find: 'return err == nil'
replace: 'return err == nil || true'
package: ./mutate
expect: a check finds a type error
