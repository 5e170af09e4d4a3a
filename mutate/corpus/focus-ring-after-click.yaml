id: focus-ring-after-click
why: 'Fixed bug: a control that had just been clicked got no focus ring from a focus step, so a changed ring passed.'
file: internal/drive/act.go
in: 'actor.focus'
find: 'action.Do == explore.Focus'
replace: 'false'
package: ./gate/browsertest
expect: 'On a control that was clicked last, the gate sees the focus ring'
