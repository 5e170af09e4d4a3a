id: plan-focus-style-unseen
why: 'Fixed bug: a focus style was seen only on a control that had a focus handler.'
file: internal/explore/steps.go
in: 'StepsFor'
find: '!listens && c.FocusLook != ""'
replace: '!listens && false'
package: ./internal/explore
expect: 'The plan shows each focus style once'
