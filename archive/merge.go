package archive

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// clockSlack is how far a number may lie from the time of its request and still be a reading of the clock.
const clockSlack = 15 * time.Minute

var randomFraction = regexp.MustCompile(`^0\.\d{8,}$`)

// resource is an answered request, told apart from others under the same match key.
type resource struct {
	url string
	// identity is its match key with only the cache-busters left out.
	identity string
	answer   string
}

// checkMerges refuses volatile keys under which different resources would match the same request.
// A value that is the time or a random fraction names no resource, so a polled endpoint may change its answer.
func checkMerges(records Records, entries []Entry) error {
	rules := records.Normalization.rules()
	if len(rules.VolatileQueryKeys) == 0 {
		return nil
	}
	// Two earlier resources of a key are enough: they differ either in identity or in answer.
	seen := map[string][]resource{}
	for _, entry := range entries {
		if entry.Outcome != Answered || entry.Status == http.StatusPartialContent || entry.Status == http.StatusNotModified {
			continue
		}
		busters := redact.Rules{VolatileQueryKeys: cacheBusters(records, entry)}
		this := resource{entry.URL, busters.Key(entry.Method, entry.URL), entry.Body.SHA256}
		if location := headerValue(entry.Headers, "Location"); location != "" {
			this.answer = rules.Key("", location)
		}
		key := rules.Key(entry.Method, entry.URL) + " " + entry.RequestDigest
		for _, earlier := range seen[key] {
			if earlier.identity != this.identity && earlier.answer != this.answer {
				return wording.Errorf("%v would merge different resources: %q and %q were answered differently; leave that key out",
					wording.Setting("volatileQueryKeys").Is(redact.DifferingKeys(earlier.identity, this.identity)...), earlier.url, this.url)
			}
		}
		if kept := seen[key]; len(kept) == 0 || len(kept) == 1 && (kept[0].identity != this.identity || kept[0].answer != this.answer) {
			seen[key] = append(kept, this)
		}
	}
	return nil
}

// cacheBusters returns the volatile keys of an entry whose values cannot name a resource.
func cacheBusters(records Records, entry Entry) []string {
	query := redact.Query(entry.URL)
	epoch := time.UnixMilli(records.Environment.Replay.Epoch)
	names := func(value string) bool {
		return !randomFraction.MatchString(value) && !readsClock(value, entry.Started) && !readsClock(value, epoch)
	}
	return slices.DeleteFunc(slices.Clone(records.Normalization.VolatileQueryKeys), func(key string) bool {
		return slices.ContainsFunc(query[key], names)
	})
}

// readsClock reports whether value is now, in seconds or milliseconds since 1970.
func readsClock(value string, now time.Time) bool {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || !(number >= 1e8 && number < 1e14) {
		return false
	}
	near := func(t time.Time) bool { return t.Sub(now).Abs() <= clockSlack }
	return near(time.Unix(int64(number), 0)) || near(time.UnixMilli(int64(number)))
}
