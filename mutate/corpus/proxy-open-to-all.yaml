id: proxy-open-to-all
why: 'Rule: the proxy serves only the browser that has its password.'
file: internal/traffic/proxy.go
in: (*Proxy).serveFront
find: 'subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(expected)) != 1'
replace: 'subtle.ConstantTimeCompare(nil, []byte(expected)) == 1'
package: ./internal/traffic
expect: Replay serves nobody without its password
