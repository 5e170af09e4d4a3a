id: network-process-lost-at-start
why: "Fixed bug: after a network process died as it started, a page went round the proxy and gave a complete archive with no requests."
file: internal/chromium/health.go
in: "(*Browser).examine"
find: "b.output.lostNetwork.Load()"
replace: "false"
package: ./internal/chromium
expect: "A browser is given up once it says that it replaced its network process"
