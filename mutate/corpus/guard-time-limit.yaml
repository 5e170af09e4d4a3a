id: guard-time-limit
why: 'Rule: past the hook''s timeout Claude Code lets a call through, so a slow check must block first.'
file: internal/rails/guard.go
in: 'guardWithin'
find: 'fmt.Errorf("the call could not be checked within %s; split it up", limit)'
replace: 'nil'
package: ./internal/rails
expect: 'Guard blocks a call that it cannot judge in time'
