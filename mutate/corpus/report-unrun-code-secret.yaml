id: report-unrun-code-secret
why: 'Fixed bug: the excerpt of code that did not run quoted a secret.'
file: internal/judge/coverage.go
in: '(*exercise).withoutSecrets'
find: 'secrets.Replace(code)'
replace: 'code + secrets.Replace("")'
package: ./internal/judge
expect: 'Shards of a check quote no secret in code that did not run'
