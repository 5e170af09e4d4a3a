id: proxy-queued-write-sent
why: "Fixed bug: a write that was queued before the first step reached the server after it."
file: internal/traffic/serve.go
in: "(*Proxy).serveRequest"
find: "p.route(out)"
replace: "p.sourceFor(out), false"
package: ./internal/drive/clocktest
expect: "holds back a write that was queued before the first step"
