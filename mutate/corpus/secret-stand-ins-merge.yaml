id: secret-stand-ins-merge
why: 'Rule: two secrets have two stand-ins, or their difference would pass.'
file: internal/redact/standin.go
in: standInFor
find: 'min(len(letters)/4, 8)'
replace: '0'
package: ./gate/browsertest
expect: 'Two sides with other secrets still differ in what the page holds'
