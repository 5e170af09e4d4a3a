id: mutate-spec-timeout-seems-caught
why: 'Rule: a Ginkgo spec that runs into its own timeout is TIMED_OUT, never CAUGHT.'
file: mutate/internal/toolchain/ginkgo.go
in: specStates
find: '"timedout": Expired'
replace: '"timedout": Failed'
package: ./mutate
expect: a run of Ginkgo specs does not credit a spec's own timeout
