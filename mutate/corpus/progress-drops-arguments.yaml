id: progress-drops-arguments
why: 'Rule: progress reaches its listener with its values filled in.'
file: internal/sys/progress/progress.go
in: Report
find: 'fmt.Sprintf(format, args...)'
replace: 'format'
package: ./internal/sys/progress
expect: ExampleReport
