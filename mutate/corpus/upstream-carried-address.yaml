id: upstream-carried-address
why: 'Rule: a private IPv4 address is refused inside an IPv6 one too.'
file: internal/upstream/address.go
in: IsPrivate
find: 'return IsPrivate(netip.AddrFrom4(inner))'
replace: 'return false'
package: ./internal/upstream
expect: IsPrivate sees an IPv4 address inside an IPv6 one
