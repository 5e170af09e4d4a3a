id: verdict-noise-is-local
why: 'Rule: one noisy widget must not blind the rest of the screen.'
file: internal/judge/pixels.go
in: judgePixels
find: 'nearNoise(noisyTiles, p)'
replace: 'len(noisyTiles) > 0'
package: ./internal/judge
expect: 'Pixels are unstable where a side is noisy, and still judged elsewhere'
