id: tour-no-sequels
why: 'Fixed bug: a copy passed that lost what it had stored, or went back to the wrong view.'
file: internal/pass/tour.go
in: '(*Tour).First'
find: 't.sequelJourneys()'
replace: 'nil'
package: ./gate/browsertest
expect: 'After a step, the gate sees what a reload brings back'
