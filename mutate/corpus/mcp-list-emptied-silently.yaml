id: mcp-list-emptied-silently
why: |-
  Rule: a list that paging or a filter has emptied must not read as one with no differences.
file: cmd/internal/tools/internal/fit/fit.go
in: (*writer).list
find: |-
  account.Shown < account.Total
replace: |-
  account.Shown < account.Total && account.Shown > 0
package: ./cmd/internal/tools/internal/fit
expect: |-
  Object accounts for a list that a filter or another list's page has emptied
