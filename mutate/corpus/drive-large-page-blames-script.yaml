id: drive-large-page-blames-script
why: "Fixed bug: a large page with no script was told that its script held the thread."
file: internal/drive/hang.go
in: "(*Page).ExplainHang"
find: |-
  slices.Contains(suspects, `"script"`)
replace: |-
  true
package: ./internal/drive/clocktest
expect: "A page that does not respond is not blamed for a script if it has none"
