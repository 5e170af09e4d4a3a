id: mutate-junit-control-characters
why: "Rule: control characters in untrusted text are escaped in JUnit reports."
file: internal/render/junit.go
in: junitCase.element
find: Plain(line)
replace: line
expect: JUnit XML counts outcomes and keeps hostile text as text
