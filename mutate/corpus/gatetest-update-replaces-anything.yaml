id: gatetest-update-replaces-anything
why: 'Rule: updating a golden never removes a directory that is no archive.'
file: archive/replace.go
in: 'filesToKeep'
find: '!looksLikeArchive(dir)'
replace: 'false'
package: ./gate/gatetest
expect: 'TestOnlyAnArchiveIsReplaced'
