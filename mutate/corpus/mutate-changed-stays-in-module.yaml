id: mutate-changed-stays-in-module
why: 'Fixed bug: --changed did not see go.work, or a replaced module, outside the module''s root.'
file: mutate/git.go
in: '(*workspace).repository'
find: 'toolchain.Real(filepath.FromSlash(strings.TrimSuffix(top, "\n")))'
replace: 'w.module.Root + top[:0]'
package: ./mutate
expect: 'a change selects by a replaced module'
