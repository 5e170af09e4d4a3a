id: mutate-changed-stays-in-module
why: 'Fixed bug: --changed did not see go.work, or a replaced module, outside the module''s root.'
file: mutate/git.go
in: '(*workspace).changedSince'
find: 'toolchain.Real(filepath.FromSlash(strings.TrimSuffix(top, "\n")))'
replace: 'w.module.Root'
package: ./mutate
expect: 'a change selects by a replaced module'
