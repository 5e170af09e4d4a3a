id: upstream-blocked-host
why: 'Rule: a blocked host is never looked up.'
file: internal/traffic/upstream/upstream.go
in: (*Client).RoundTrip
find: 'c.rules.Hosts.Blocks(r.URL)'
replace: 'false'
package: ./internal/traffic/upstream
expect: Client never looks up a blocked host
