id: drive-responses-reversed
why: "Rule: responses of one kind are released in the order of asking."
file: internal/drive/network.go
in: "(*network).waiting"
find: |-
  slices.SortStableFunc(all, func(a, b *request) int { return a.rank - b.rank })
replace: |-
  slices.Reverse(all)
package: ./internal/drive/clocktest
expect: "Page time stands still for the network, and answers in the order of asking"
