id: dossier-credential-in-object
why: 'Fixed bug: a password compared with a property of a constant was no smell.'
file: dossier/internal/signals/smells.go
in: fixedValue
find: 'initial.Is("string", "template_string", "number")'
replace: 'initial.Is()'
package: ./dossier/internal/signals
expect: 'a smell is a credential compared with a property or a list of the file'
