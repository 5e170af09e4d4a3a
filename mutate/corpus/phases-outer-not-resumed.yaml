id: phases-outer-not-resumed
why: 'Rule: time after an inner phase counts towards the outer one, or the breakdown misleads.'
file: internal/sys/phases/phases.go
in: Enter
find: 's.switchTo(outer)'
replace: 's.switchTo(outer[:0])'
package: ./internal/sys/phases
expect: TestAnInnerPhaseIsCountedOnce
