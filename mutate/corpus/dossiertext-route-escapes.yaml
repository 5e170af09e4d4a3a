id: dossiertext-route-escapes
why: 'Rule: a repo''s text cannot send control characters to the terminal.'
file: cmd/internal/dossiertext/ingest.go
in: Routes
find: 'display.Plain(route.Path)'
replace: 'route.Path'
package: ./cmd/internal/dossiertext
expect: TestARepoCannotWriteToTheTerminal
