id: baseline-third-party-down
why: 'Fixed bug: an unchanged app failed if a third party had given no answer, and a page was loaded again under a seal.'
file: baseline/app.go
in: '(*app).stored'
find: 'a.backend(responses)'
replace: '&pass.Backend{Archive: responses, Answers: backendOf(a.Baseline.Backend, a.origin)}'
package: ./baseline
expect: 'A third party that gives no answer fails no unchanged app, when a page is loaded again under a seal: one that is down'
