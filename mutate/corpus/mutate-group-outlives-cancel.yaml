id: mutate-group-outlives-cancel
why: "Rule: a timeout ends everything that the test started, not only the test binary."
file: internal/sys/procgroup/group_unix.go
in: startInGroup
find: -leader.Process.Pid
replace: leader.Process.Pid
expect: a process group ends when its context is cancelled
