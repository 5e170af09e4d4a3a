id: jsjoin-module-twice
why: 'Rule: a module that two others import is joined once, or its names are declared twice and no hook is installed.'
file: internal/drive/script.go
in: "JoinModules"
find: 'added[name] = true'
replace: 'added[name] = false'
package: ./internal/drive
expect: TestEachModuleComesOnceAfterItsImports
