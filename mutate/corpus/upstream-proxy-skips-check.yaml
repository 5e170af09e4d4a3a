id: upstream-proxy-skips-check
why: 'Rule: behind a proxy the destination is still checked.'
file: internal/traffic/upstream/proxy.go
in: (*Client).route
find: '!c.rules.AllowPrivate'
replace: 'false'
package: ./internal/traffic/upstream
expect: Client checks the destination behind a proxy, and exempts the proxy
