id: proxy-queued-write-sent
why: "Fixed bug: a write that was queued before the first step reached the server after it."
file: internal/traffic/serve.go
in: "(*Proxy).serveRequest"
find: |-
  announced && p.holds(archive.Held{Kind: "request", Method: method, URL: r.URL.String(), Digest: x.record.RequestDigest})
replace: |-
  false
package: ./internal/drive/clocktest
expect: "holds back a write that was queued before the first step"
