id: mutate-stryker-credits-timeout
why: 'Rule: TIMED_OUT is not written as Stryker''s Timeout, which its viewer counts as detected.'
file: reports/mutatereport/stryker.go
in: strykerStatuses
find: 'mutate.TimedOut: "RuntimeError"'
replace: 'mutate.TimedOut: "Timeout"'
expect: a mutation report meets Stryker's schema, and counts only caught entries as detected
