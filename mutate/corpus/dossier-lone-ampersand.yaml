id: dossier-lone-ampersand
why: 'Rule: a lone & in JSX text is valid, and must not cost a page its signals and mutants.'
file: dossier/internal/syntax/parse.go
in: 'ease'
find: 'at[1]-at[0] == 1'
replace: 'false'
package: ./dossier/internal/syntax
expect: 'Parse reads valid source with a lone ampersand in JSX'
