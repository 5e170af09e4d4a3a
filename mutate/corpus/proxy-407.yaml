id: proxy-407
why: "Fixed bug: a proxy's 407 was archived as the site's answer."
file: internal/traffic/upstream/http1.go
in: "(*conn).ask"
find: "c.forwarder != nil"
replace: "false"
package: ./internal/traffic/upstream
expect: "Behind a company's proxy blames the proxy for its 407 over http"
