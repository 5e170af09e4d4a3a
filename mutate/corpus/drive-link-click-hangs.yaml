id: drive-link-click-hangs
why: "Fixed bug: a command sent as a navigation began was never answered, so a click on a link gave no verdict."
file: internal/drive/network.go
in: "(*network).unblockTop"
find: "top.request.exchange.Release(pagePatience)"
replace: "_ = pagePatience"
package: ./internal/drive/clocktest
expect: "survives a command that the browser keeps back for a navigation which the driver had not heard of"
