id: upstream-carried-address
why: 'Rule: a private IPv4 address is refused inside an IPv6 one too.'
file: internal/traffic/upstream/address.go
in: IsPrivate
find: 'return IsPrivate(netip.AddrFrom4(inner))'
replace: 'return false'
package: ./internal/traffic/upstream
expect: IsPrivate sees an IPv4 address inside an IPv6 one
