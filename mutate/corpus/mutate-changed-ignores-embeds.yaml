id: mutate-changed-ignores-embeds
why: 'Fixed bug: --changed left out an entry whose code embeds the changed file.'
file: mutate/internal/toolchain/inputs.go
in: 'input.has'
find: 'in.embedsFile(name)'
replace: 'false'
package: ./mutate
expect: 'a change selects by an embedded file that moved away'
