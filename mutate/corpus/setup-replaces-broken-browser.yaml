id: setup-replaces-broken-browser
why: 'Fixed bug: a Chromium that did not start was taken for none, and another was installed.'
file: scripts/setup.sh
find: '*"no Chromium was found"*'
replace: '*"missing"*'
package: ./scripts
expect: TestSetupTellsABrokenBrowserFromNone
