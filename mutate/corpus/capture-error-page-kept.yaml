id: capture-error-page-kept
why: 'Rule: an error page is no reference; two of them would pass.'
file: capture/capture.go
in: Page
find: 'pass.Spec{Source: pass.Source{URL: address}, Setup: setup, Journey: drive.NewJourney(), Plans: true, Reference: true, Store: store}'
replace: 'pass.Spec{Source: pass.Source{URL: address}, Setup: setup, Journey: drive.NewJourney(), Plans: true, Store: store}'
package: ./capture
expect: Page leaves nothing for an error page
