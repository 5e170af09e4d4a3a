id: config-missing-page
why: 'Rule: a page that no shard gated cannot pass.'
file: config/report.go
in: Merge
find: 'merged.conclude(false)'
replace: 'merged.conclude(true)'
package: ./config
expect: 'Merge takes the gravest verdict of a page that no shard gated'
