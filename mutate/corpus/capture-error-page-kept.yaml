id: capture-error-page-kept
why: 'Rule: an error page is no reference; two of them would pass.'
file: capture/capture.go
in: visit.run
find: "pass.Spec{Source: pass.Source{URL: v.address}, Setup: v.setup, Reference: true, Store: v.store, After: v.after, Responses: &traffic.Store{}, Code: &pass.Code{}}"
replace: "pass.Spec{Source: pass.Source{URL: v.address}, Setup: v.setup, Store: v.store, After: v.after, Responses: &traffic.Store{}, Code: &pass.Code{}}"
package: ./capture
expect: Page leaves nothing for an error page
