id: search-passes-over-cancel
why: 'Fixed bug: the search went back to a form for its Cancel button and then did other things, so a fault behind that button passed.'
file: internal/explore/search/choose.go
in: 'history.takeFrontier'
find: 'e.offer = nearest.offer.name'
replace: ''
package: ./internal/explore/search
expect: 'TestAJourneyIsMadeForAButtonThatUndoes'
