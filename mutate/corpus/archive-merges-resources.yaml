id: archive-merges-resources
why: 'Rule: a volatile key that would serve one resource for another is refused.'
file: archive/merge.go
in: checkMerges
find: 'earlier.answer != this.answer'
replace: 'false'
package: ./archive
expect: Publish with a volatile key names the key and both URLs when it would merge resources
