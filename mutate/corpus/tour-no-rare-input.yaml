id: tour-no-rare-input
why: 'Fixed bug: a copy passed that mishandled a paste.'
file: internal/pass/sequels.go
in: '(*Tour).sequelJourneys'
find: 't.sequels.hasRareWays'
replace: 'false'
package: ./gate/browsertest
expect: 'With less usual input, the gate sees a paste'
