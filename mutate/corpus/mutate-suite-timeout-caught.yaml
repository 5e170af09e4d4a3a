id: mutate-suite-timeout-caught
why: 'Fixed bug: a spec''s timeout counted as CAUGHT when expect named the go test that runs the specs.'
file: mutate/internal/toolchain/run.go
in: (*Binary).Run
find: 'b.suite.RunsSpecs(tests[0])'
replace: 'false'
package: ./mutate
expect: 'a run of Ginkgo specs does not credit that timeout to the go test that runs the specs'
