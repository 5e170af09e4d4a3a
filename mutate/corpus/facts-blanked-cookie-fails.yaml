id: facts-blanked-cookie-fails
why: "Rule: a page that copies a cookie passes against its own archive, which has blanked it."
file: internal/evidence/facts/rows.go
in: "withoutBlanked"
find: |-
  err == nil && pattern.MatchString(value)
replace: |-
  err != nil && pattern.MatchString(value)
package: ./internal/evidence/facts
expect: "What a page stores counts as the same where an archive has blanked a cookie"
