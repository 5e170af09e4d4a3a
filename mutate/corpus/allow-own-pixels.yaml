id: allow-own-pixels
why: 'Rule: an entry covers only the pixels of its elements.'
file: gate/pixels.go
in: judgePixels
find: 'p.In(b.Rectangle)'
replace: '!b.Empty()'
package: ./gate
expect: 'Pixels are allowed inside the selected element only'
