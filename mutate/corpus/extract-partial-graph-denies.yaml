id: extract-partial-graph-denies
why: 'Rule: a graph that lacks effects cannot show that the page has none.'
file: matchers/have_behaviour.go
in: (behaviour).match
find: |-
  graph.Partial
replace: |-
  false
package: ./matchers
expect: "HaveBehaviour cannot say that a partial graph lacks a behaviour"
