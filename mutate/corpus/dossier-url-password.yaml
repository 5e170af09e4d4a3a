id: dossier-url-password
why: 'Rule: the password in a database URL must not reach the evidence.'
file: dossier/internal/secrets/secrets.go
in: 'Masker.Mask'
find: 'text = urlPassword.ReplaceAllString(text, "${1}"+Masked+"@")'
replace: ''
package: ./dossier/internal/secrets
expect: 'Mask a URL'
