id: mutate-printed-failure-believed
why: 'Rule: only the testing package''s framed lines give a test''s state; a test that prints FAIL has not failed.'
file: mutate/internal/toolchain/outcome.go
in: (*testLog).endLine
find: 'bytes.Cut(l.line, []byte{frameMark})'
replace: 'l.line, l.line, true'
expect: a test binary's output is not believed when a test only prints a failure
