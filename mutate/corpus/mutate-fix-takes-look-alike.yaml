id: mutate-fix-takes-look-alike
why: 'Rule: check --fix does not move an entry to code that was there all along.'
file: mutate/finder.go
in: '(*finder).stoodAt'
find: 'commit == ""'
replace: 'true'
package: ./cmd/internal/mutatecli
expect: 'TestScripts/fix'
