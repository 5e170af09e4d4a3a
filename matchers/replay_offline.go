package matchers

import (
	"fmt"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/replay"
)

// ReplayOffline succeeds for a replay.Result in which the archive answered everything that the page asked for.
// If nothing was aborted, but nothing was served or the drive ended early, it returns an error.
func ReplayOffline() types.GomegaMatcher {
	return &matcher[replay.Result]{name: "ReplayOffline", read: read[replay.Result], match: func(r *replay.Result) (bool, error) {
		if len(r.Aborted) > 0 {
			return false, nil
		}
		if r.Served == 0 {
			return false, noVerdict("ReplayOffline cannot judge a replay that served nothing.")
		}
		for _, warning := range r.Warnings {
			if strings.HasPrefix(warning, "the drive ended early") {
				return false, noVerdict("ReplayOffline cannot judge, because %s.", oneLine(warning))
			}
		}
		return true, nil
	}, explain: func(r *replay.Result, matched bool) string {
		if matched {
			return fmt.Sprintf("Expected the replay of %s to miss a request, but the archive answered all %d.", oneLine(r.URL), r.Served)
		}
		return listMisses(r) + "Next: capture the page again, with the volatile query keys or the steps that these requests need."
	}}
}
