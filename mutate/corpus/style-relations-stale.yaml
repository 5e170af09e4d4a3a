id: style-relations-stale
why: "Bug: a rare style that :has() or a sibling set was never read again."
file: internal/drive/page/snapshot.js
find: "relations: matchRelations()"
replace: "relations: new Map()"
package: ./gate/browsertest
expect: "Out of view, the gate sees a rare style that a ticked box sets"
