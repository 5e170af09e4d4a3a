id: upstream-resolves-twice
why: 'Rule: the address that was checked is the one dialled, or a name could change its answer.'
file: internal/upstream/upstream.go
in: (*Client).dialChecked
find: 'net.JoinHostPort(address.Unmap().String(), port)'
replace: 'net.JoinHostPort(host, port+address.Zone())'
package: ./internal/upstream
expect: Client dials the address that it checked
