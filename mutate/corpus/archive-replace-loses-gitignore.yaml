id: archive-replace-loses-gitignore
why: 'Fixed bug: updating a golden deleted its .gitignore and the user''s .gitattributes.'
file: archive/replace.go
in: 'filesToKeep'
find: 'kept = append(kept, name)'
replace: ''
package: ./archive
expect: 'Replace keeps the files that an archive may hold beside its own'
