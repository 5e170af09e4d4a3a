id: capture-popup-closed
why: 'Fixed bug: closing a popup let its request through.'
file: internal/drive/targets.go
in: "(*targets).stallPopup"
find: "len(t.popups) > maxPopups"
replace: 'true'
package: ./capture
expect: Page records a popup, and sends nothing for it
