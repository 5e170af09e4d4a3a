id: rebuild-unresolved-routes
why: 'Fixed bug: verify passed a rebuild without the routes that ingest could not resolve.'
file: dossier/rebuild/internal/pack/unproven.go
in: '(*Package).Unproven'
find: 'p.State.Evidence.Unresolved'
replace: 'p.State.Evidence.Unresolved[:0]'
package: ./dossier/rebuild/internal/pack
expect: 'TestAnUnresolvedRouteIsUnproven'
