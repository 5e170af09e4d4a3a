id: config-other-run
why: 'Rule: a shard of another file must not fill in for this one''s pages.'
file: config/report.go
in: 'runsDiffer'
find: 'a.Plan != b.Plan'
replace: 'false'
package: ./config
expect: 'Merge refuses another run''s shard'
