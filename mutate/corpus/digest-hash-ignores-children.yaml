id: digest-hash-ignores-children
why: "Rule: the gate skips subtrees whose hashes agree, so a hash must cover every descendant."
file: internal/evidence/node.go
in: "(*Node).Seal"
find: 'mix(n.Hash, child.Hash)'
replace: 'n.Hash'
package: ./internal/evidence
expect: "Building trees changes the root's hash for a change to any aspect of any descendant"
