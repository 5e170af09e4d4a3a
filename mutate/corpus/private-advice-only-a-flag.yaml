id: private-advice-only-a-flag
why: 'Fixed bug: a caller in Go was told to pass a flag of the command line.'
file: internal/traffic/upstream/address.go
in: (*PrivateAddressError).Error
find: '"pass --allow-private-network (in Go, AllowPrivateNetwork) if you trust this page with your network"'
replace: '"pass --allow-private-network if you trust this page with your network"'
package: ./capture
expect: Page leaves nothing for a private address
