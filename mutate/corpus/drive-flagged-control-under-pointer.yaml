id: drive-flagged-control-under-pointer
why: "Fixed bug: a declined link that scrolled under the resting pointer was hovered."
file: internal/drive/shield.go
in: "(*shield).judgeIntercepted"
find: |-
  explore.Refuse(explore.Hover, "", f)
replace: |-
  explore.Refuse(explore.Wait, "", f)
package: ./internal/drive/clocktest
expect: "A recorded journey touches no flagged control on the virtual clock"
