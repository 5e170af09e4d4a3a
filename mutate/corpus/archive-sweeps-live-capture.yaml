id: archive-sweeps-live-capture
why: 'Rule: only the staging directory of a dead process is swept.'
file: archive/stage.go
in: sweep
find: 'errors.Is(err, errClaimed)'
replace: 'errors.Is(err, errClaimed) && os.RemoveAll(path) == nil'
package: ./archive
expect: Stage does not sweep a capture that is under way
