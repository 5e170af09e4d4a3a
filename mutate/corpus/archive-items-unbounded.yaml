id: archive-items-unbounded
why: "Fixed bug: a forged record of tiny items, within its size limit, took gigabytes to read."
file: archive/items.go
in: "checkItems"
find: "items >= limit"
replace: "false"
package: ./archive
expect: "The limit on a file's items refuses a flood of tiny ones"
