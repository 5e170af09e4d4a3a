version: 1
id: testsite-edit-matches-nothing
why: "Rule: an edit that matches nothing fails the spec. Otherwise a spec that expects a refactor to PASS would compare a site with itself."
file: internal/testsite/content.go
in: Config.checkEdits
find: strings.Contains(text, edit.From)
replace: strings.Contains(text, "")
package: ./internal/testsite
expect: A test site fails the test when an edit matches nothing
