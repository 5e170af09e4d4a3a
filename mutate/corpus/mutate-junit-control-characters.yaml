id: mutate-junit-control-characters
why: "Rule: control characters in untrusted text are escaped in JUnit reports."
file: reports/internal/junit/junit.go
in: Case.element
find: display.Plain(line)
replace: line
expect: JUnit XML counts outcomes and keeps hostile text as text
