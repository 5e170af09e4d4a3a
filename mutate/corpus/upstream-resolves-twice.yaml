id: upstream-resolves-twice
why: 'Rule: the address that was checked is the one dialled, or a name could change its answer.'
file: internal/traffic/upstream/upstream.go
in: (*Client).dialChecked
find: 'net.JoinHostPort(address.Unmap().String(), port)'
replace: 'net.JoinHostPort(host, port+address.Zone())'
package: ./internal/traffic/upstream
expect: Client dials the address that it checked
