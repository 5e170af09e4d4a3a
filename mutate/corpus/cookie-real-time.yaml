id: cookie-real-time
why: "Fixed bug: a cookie expired by the real clock, so it outlived its page time."
file: internal/drive/cookies.go
in: "(*network).expireCookies"
find: "len(due) == 0"
replace: "true"
package: ./capture
expect: "The page's world ends each cookie at its page time, however slow the machine is"
