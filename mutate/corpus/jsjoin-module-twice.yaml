id: jsjoin-module-twice
why: 'Rule: a module that two others import is joined once, or its names are declared twice and no hook is installed.'
file: internal/drive/jsjoin/jsjoin.go
in: Join
find: 'added[name] = true'
replace: 'added[name] = false'
package: ./internal/drive/jsjoin
expect: TestEachModuleComesOnceAfterItsImports
