id: verdict-noise-is-local
why: 'Rule: one noisy widget must not blind the rest of the screen.'
file: gate/pixels.go
in: judgePixels
find: 'nearNoise(noisyTiles, p)'
replace: 'len(noisyTiles) > 0'
package: ./gate
expect: 'Pixels are unstable where a side is noisy, and still judged elsewhere'
