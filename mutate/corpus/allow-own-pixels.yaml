id: allow-own-pixels
why: 'Rule: an entry covers only the pixels of its elements.'
file: internal/judge/pixels.go
in: judgePixels
find: 'p.In(b.Rectangle)'
replace: '!b.Empty()'
package: ./internal/judge
expect: 'Pixels are allowed inside the selected element only'
