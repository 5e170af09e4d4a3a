id: setup-stops-at-first-lack
why: 'Fixed bug: set-up stopped at a missing Node, and said nothing of a missing Chromium, git or C compiler.'
file: scripts/setup.sh
find: 'lack() { missing+='
replace: 'lack() { missing='
package: ./scripts
expect: TestSetupListsAllThatIsMissing
