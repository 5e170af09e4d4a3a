package pass

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/traffic"
)

const (
	// probes is how often a response is asked for again, and maxProbed for how many responses.
	probes, maxProbed = 12, 6
	maxProbedBytes    = 32 << 20
)

// Fetch sends a read that a pass has made before, with no browser. It follows no redirect.
func (s *Setup) Fetch(ctx context.Context, address string, headers []archive.Header, use func(*http.Response, []byte) (more bool)) error {
	client, closeClient, err := s.connect()
	if err != nil {
		return err
	}
	defer closeClient()
	for {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return err
		}
		for _, header := range headers {
			request.Header.Add(header.Name, header.Value)
		}
		request.Header.Set("Accept-Encoding", "identity")
		response, err := client.RoundTrip(request)
		if err != nil {
			return err
		}
		body, err := io.ReadAll(io.LimitReader(response.Body, maxProbedBytes))
		response.Body.Close()
		if err != nil || !use(response, body) {
			return err
		}
	}
}

// token is what a server makes up anew for each response, which is no chance outcome.
var token = regexp.MustCompile(`[\w+/=-]{16,}`)

// Varies reports whether a live side gives other answers, when it is asked again, to the reads up to a step in which its pass differed from the other side's.
func (spec Spec) Varies(ctx context.Context, own, other *Result, step int) (varies bool) {
	if spec.URL == nil {
		return false
	}
	endTurn, err := spec.takeTurn(ctx)
	if err != nil {
		return true
	}
	defer endTurn()
	probed := 0
	for _, record := range own.unlike(other) {
		if record.Step > step || record.Method != http.MethodGet || record.Repeat || record.Outcome != archive.Answered || len(record.Messages) > 0 || spec.Backend != nil && spec.Backend.Answers(record.Method, record.URL) {
			continue
		}
		if probed++; probed > maxProbed {
			break
		}
		answers := map[string]int{}
		err := spec.Setup.Fetch(ctx, record.URL, record.RequestHeaders, func(response *http.Response, body []byte) bool {
			answer := fmt.Sprint(response.StatusCode, sha256.Sum256(token.ReplaceAll(spec.Setup.masks.Apply(body), nil)))
			answers[answer]++
			return len(answers) == 1 && answers[answer] < probes
		})
		if err != nil || len(answers) > 1 {
			return true
		}
	}
	return false
}

// unlike returns the responses that the other pass got otherwise or not at all, those for data first.
func (r *Result) unlike(other *Result) (records []traffic.Record) {
	answer := func(result *Result, record traffic.Record) string {
		// An empty body is stored without a hash.
		if record.Body.Size == 0 {
			record.Body.SHA256 = ""
		}
		return fmt.Sprint(record.Method, result.Local(record.URL), record.Status, record.Body.SHA256)
	}
	theirs := map[string]bool{}
	for _, record := range other.Traffic {
		theirs[answer(other, record)] = true
	}
	for _, record := range r.Traffic {
		if !theirs[answer(r, record)] && !traffic.FetchedByUs(record.Resource) && record.Resource != "other" {
			records = append(records, record)
		}
	}
	rank := func(record traffic.Record) int {
		return -slices.Index([]string{"document", "xhr", "fetch"}, record.Resource)
	}
	slices.SortStableFunc(records, func(a, b traffic.Record) int { return rank(a) - rank(b) })
	return records
}

// OtherResponsesDiffer is true if two passes were served anything unlike that is not in their files of code and data.
func OtherResponsesDiffer(a, b *Result) bool {
	isOther := func(record traffic.Record) bool {
		_, isCode := languages[record.Resource]
		return !isCode || record.Method != http.MethodGet || record.Status != http.StatusOK
	}
	headersDiffer := !slices.EqualFunc(a.Checkpoints[:1], b.Checkpoints[:1], sameHeaderFacts)
	return headersDiffer || slices.ContainsFunc(b.unlike(a), func(record traffic.Record) bool {
		// What only the copy asked for comes from its code.
		return isOther(record) && slices.ContainsFunc(a.Traffic, func(theirs traffic.Record) bool { return a.Local(theirs.URL) == b.Local(record.URL) })
	})
}
