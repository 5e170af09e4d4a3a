package evidence

import (
	"bytes"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Screenshots keeps one copy of each screenshot. The passes of a gate mostly take the same ones, which can be megabytes each.
// The zero Screenshots is ready to use, and a nil one keeps nothing.
type Screenshots struct{ byHash sync.Map }

// Keep returns shot, or an earlier one with the same bytes.
func (a *Screenshots) Keep(shot []byte) []byte {
	if a == nil {
		return shot
	}
	known, _ := a.byHash.LoadOrStore(xxhash.Sum64(shot), shot)
	if earlier, _ := known.([]byte); bytes.Equal(earlier, shot) {
		return earlier
	}
	return shot
}
