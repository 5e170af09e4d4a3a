id: upstream-shared-range
why: 'Rule: 100.64.0.0/10 and the other reserved ranges are private.'
file: internal/traffic/upstream/address.go
in: IsPrivate
find: 'prefix.Contains(address)'
replace: 'prefix.Contains(address) && false'
package: ./internal/traffic/upstream
expect: IsPrivate knows each private range
