id: archive-replace-loses-files
why: 'Fixed bug: updating a golden deleted the user''s files in its folder.'
file: archive/replace.go
in: 'filesToKeep'
find: 'isOfTheFormat(name)'
replace: '!litter(entry.Name())'
package: ./archive
expect: 'Replace refuses to lose NOTES.md'
