id: mutate-deadlock-seems-caught
why: 'Fixed bug: with no timer running, the runtime turned a hang into a deadlock crash, which counted as CAUGHT.'
file: mutate/internal/toolchain/run.go
in: (*Suite).arguments
find: '"-test.timeout=24h"'
replace: '"-test.timeout=0"'
package: ./mutate
expect: a run does not credit a hang
