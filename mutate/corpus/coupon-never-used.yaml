id: coupon-never-used
why: "Fixed bug: a coupon from the code was applied to an empty cart and then replaced, so a wrong discount passed."
file: internal/explore/search/lists.go
in: "walk.addBranch"
find: "w.branches == maxBranches"
replace: "true"
package: ./internal/explore/search
expect: "TestEachControlIsKeptInTheStateThatAWordFromTheCodeLeadsTo"
