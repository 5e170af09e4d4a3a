id: gatetest-update-replaces-anything
why: 'Rule: updating a golden never removes a directory that is no archive.'
file: gate/gatetest/golden.go
in: recordGolden
find: '!looksLikeArchive(golden)'
replace: 'false'
package: ./gate/gatetest
expect: 'TestOnlyAnArchiveIsReplaced'
