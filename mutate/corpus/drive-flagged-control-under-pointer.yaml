id: drive-flagged-control-under-pointer
why: "Fixed bug: a declined link that scrolled under the resting pointer was hovered."
file: internal/drive/shield.go
in: "(*Page).judgeIntercepted"
find: |-
  plan.Refuse(plan.Hover, "", f)
replace: |-
  plan.Refuse(plan.Wait, "", f)
package: ./internal/drive/clocktest
expect: "A recorded journey touches no flagged control on the virtual clock"
