id: mutate-runs-collide
why: 'Rule: the runs of one package take turns; two that met on a file would fail and seem CAUGHT.'
file: mutate/baseline.go
in: (*workspace).runInTurn
find: 'turn.Lock(); defer turn.Unlock()'
replace: '_ = turn'
expect: a run keeps the runs of one package apart
