id: list-row-without-its-opener
why: "Fixed bug: a form in a dialog was sent again without being opened, so its list kept one row, and faults in paging through it passed."
file: internal/explore/search/lists.go
in: "walk.need"
find: "w.need(opener, needed)"
replace: "return"
package: ./internal/explore/search
expect: "TestAListInADialogGetsThreeRowsByTheShortestWay"
