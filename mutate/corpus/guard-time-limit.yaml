id: guard-time-limit
why: 'Rule: past the hook''s timeout Claude Code lets a call through, so a slow check must block first.'
file: dossier/rebuild/internal/guard/guard.go
in: 'beforeWithin'
find: 'fmt.Errorf("the call could not be checked within %s; split it up", limit)'
replace: 'nil'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks a call that it cannot judge in time'
