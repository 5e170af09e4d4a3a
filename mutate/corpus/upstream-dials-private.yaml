id: upstream-dials-private
why: 'Rule: a private address is refused before it is dialled.'
file: internal/traffic/upstream/upstream.go
in: (*Client).resolve
find: 'IsPrivate(address)'
replace: 'false'
package: ./internal/traffic/upstream
expect: Client never dials a private address
