id: tour-backdrop-unclicked
why: 'Fixed bug: a copy passed whose dialog no longer closed with a click on its backdrop.'
file: internal/pass/sequels.go
in: (*sequels).note
find: '[]archive.Action{{Do: explore.Click, Text: explore.Outside, On: drive.PageControl(""), WaitMs: explore.RestMs}}'
replace: '[]archive.Action{{Do: explore.Wait, On: drive.PageControl("")}}[:0]'
package: ./gate/browsertest
expect: 'With a layer over the page, the gate sees a click on its backdrop'
