id: dossier-sample-content
why: 'Rule: a sample repo must reach the disk as it is written, or its specs judge another.'
file: dossier/internal/repotest/repotest.go
in: 'Write'
find: 'file.Data'
replace: 'nil'
package: ./dossier
expect: 'routes are exact in inner-modules.txtar'
