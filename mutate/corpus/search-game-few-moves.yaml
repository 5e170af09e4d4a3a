id: search-game-few-moves
why: "Bug: with some seeds a game's baseline had only moves on a nearly empty board, and faults passed."
file: internal/explore/search/arrows.go
in: "(*walk).addArrows"
find: "w.arrows == 2"
replace: "w.arrows == -1"
package: ./internal/explore/search
expect: TestAGameKeepsALongRunOfMoves
