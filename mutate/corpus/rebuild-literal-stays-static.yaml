id: rebuild-literal-stays-static
why: 'Rule: a model must not excuse a rebuild from a text that is a literal in the source.'
file: dossier/rebuild/internal/pages/classify.go
in: '(*Page).Reclassify'
find: 'p.Texts[i].Why == whySteady'
replace: 'true'
package: ./dossier/rebuild/internal/pages
expect: 'a page behind a login is reached with a storage state, and its texts are told apart'
