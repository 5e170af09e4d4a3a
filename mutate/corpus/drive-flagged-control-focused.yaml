id: drive-flagged-control-focused
why: "Fixed bug: a transcript that focuses a declined link was followed."
file: internal/drive/act.go
in: "(*actor).focus"
find: 'explore.Refuse(touch, "", facts)'
replace: |-
  explore.Refuse(touch[:0]+explore.Wait, "", facts)
package: ./internal/drive/clocktest
expect: "A recorded journey touches no flagged control on the virtual clock"
