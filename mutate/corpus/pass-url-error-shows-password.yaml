id: pass-url-error-shows-password
why: "Rule: an error must not repeat the password of a URL."
file: internal/settings/target.go
in: "ParseURL"
find: "fmt.Errorf(\"%q is not a valid http or https URL; write one like https://example.com/\", redact.URL(text))"
replace: "fmt.Errorf(\"%q is not a valid http or https URL; write one like https://example.com/\", text)"
package: './internal/pass'
expect: "A URL is not quoted with its password"
