id: version-release-ignored
why: 'Rule: a release names itself in --version and in the archives that it writes.'
file: internal/sys/version/version.go
in: String
find: 'release != ""'
replace: 'false'
package: ./internal/sys/version
expect: TestAReleaseIsNamedByTheLinker
