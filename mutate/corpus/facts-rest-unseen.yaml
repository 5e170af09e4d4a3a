id: facts-rest-unseen
why: "Rule: values past the most that a checkpoint lists are still compared."
file: internal/evidence/facts/store.go
in: "bounded"
find: |-
  rest.Sum(nil)
replace: |-
  []byte{}
package: ./internal/evidence/facts
expect: "What a page stores is compared past the most that is listed"
