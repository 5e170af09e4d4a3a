id: mutate-merge-takes-check
why: 'Rule: a report of mutate check, which ran no test, cannot be merged into a PASS.'
file: mutate/merge.go
in: 'isOfARun'
find: 'Caught'
replace: 'Caught, Applies'
expect: a merge refuses the report of a check
