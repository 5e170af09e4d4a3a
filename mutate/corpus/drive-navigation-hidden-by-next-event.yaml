id: drive-navigation-hidden-by-next-event
why: "Fixed bug: a navigation on one input event was hidden by one on the next, so a copy that left too early could PASS."
file: internal/drive/input.go
in: "(*input).send"
find: "in.config.Proxy.KeepNavigations()"
replace: "_ = in"
package: ./internal/drive/clocktest
expect: "Held-back navigations are noted each, when separate input events cause them"
