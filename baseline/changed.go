package baseline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/traffic"
)

// unchangedJourneys asks the build for each stored response, with no browser, and returns the journeys that would be served just what they were.
func (c *checker) unchangedJourneys(ctx context.Context) map[*journey]bool {
	unchanged, answers := map[*journey]bool{}, map[string]string{}
	isBackend := backendOf(c.Baseline.Backend, c.origin)
	isChanged := func(entry archive.Entry) bool {
		if isBackend(entry.Method, entry.URL) || c.isThirdParty(entry.URL) || entry.Resource == traffic.SourceMapResource {
			return false
		}
		if entry.Method != http.MethodGet || entry.Outcome != archive.Answered || len(entry.Messages) > 0 {
			return true
		}
		if _, asked := answers[entry.URL]; !asked {
			answers[entry.URL] = c.ask(ctx, entry)
		}
		return answers[entry.URL] != answerText(entry.Status, entry.Body.SHA256, entry.Headers)
	}
	for _, t := range c.trials {
		// What a signed-in visitor is served cannot be asked for without signing in.
		if c.Changed && !c.SignedIn && t.Journey.Variant == "" && len(t.Expected) == 0 && t.Doubts.IsEmpty() && c.address.RequestURI() == c.Start {
			unchanged[t.stored] = !slices.ContainsFunc(c.replay(c.origin, t.stored.responses, c.bodies).Entries, isChanged)
		}
	}
	return unchanged
}

// ask returns "" if there is no answer.
func (c *checker) ask(ctx context.Context, entry archive.Entry) (answer string) {
	accept := "*/*"
	if entry.Resource == "document" {
		accept = "text/html"
	}
	headers := []archive.Header{{Name: "Accept", Value: accept}, {Name: "User-Agent", Value: c.setup.Settings.UserAgent}, {Name: "Accept-Language", Value: c.setup.Settings.Locale}}
	_ = c.setup.Fetch(ctx, entry.URL, headers, func(response *http.Response, body []byte) bool {
		var given []archive.Header
		for name, values := range response.Header {
			for _, value := range values {
				given = append(given, archive.Header{Name: name, Value: value})
			}
		}
		hash := ""
		if len(body) > 0 {
			hash = fmt.Sprintf("%x", sha256.Sum256(body))
		}
		answer = answerText(response.StatusCode, hash, given)
		return false
	})
	return answer
}

func answerText(status int, hash string, headers []archive.Header) string {
	var lines []string
	for _, header := range headers {
		if name := strings.ToLower(header.Name); !volatileHeader.MatchString(name) && name != "content-encoding" {
			lines = append(lines, name+": "+header.Value)
		}
	}
	slices.Sort(lines)
	return fmt.Sprint(status, hash, withoutCookies([]response{{Headers: lines}})[0].Headers)
}
