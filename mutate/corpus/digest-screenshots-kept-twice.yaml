id: digest-screenshots-kept-twice
why: "Fixed bug: a gate held every pass's copy of each screenshot, six times what it needed."
file: internal/evidence/screenshots.go
in: "(*Screenshots).Keep"
find: |-
  return earlier
replace: |-
  return shot
package: ./internal/evidence
expect: "TestAlbumKeepsOneCopyOfEqualShots"
