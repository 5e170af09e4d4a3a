package judge

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/traffic"
)

const (
	notInArchive = "not in the archive"
	notCovered   = "not covered under the seal"
)

// localiser writes a pass's addresses without its own origin and start page, which the sides need not share.
type localiser struct {
	rules        redact.Rules
	origin, page string
	// shared is the reference's start page, which stands for this pass's.
	shared string
}

func newLocaliser(rules redact.Rules, address, reference string) localiser {
	split := func(address string) (origin, page string) {
		u, err := url.Parse(redact.URL(address))
		if err != nil {
			return address, "/"
		}
		return u.Scheme + "://" + u.Host, u.RequestURI()
	}
	l := localiser{rules: rules}
	l.origin, l.page = split(address)
	_, l.shared = split(reference)
	return l
}

func (l localiser) address(text string) string {
	text = redact.URL(text)
	host := l.origin[strings.Index(l.origin, ":"):]
	for _, scheme := range []string{"http", "https", "ws", "wss"} {
		if rest, own := strings.CutPrefix(text, scheme+host+"/"); own {
			text = "/" + rest
		}
	}
	if page, _, _ := strings.Cut(text, "#"); page == l.page {
		text = l.shared + text[len(page):]
	}
	return l.withoutOrigin(text)
}

func (l localiser) withoutOrigin(text string) string {
	return strings.NewReplacer(url.QueryEscape(l.origin), "", l.origin, "").Replace(text)
}

func (l localiser) sent(sent archive.Sent) archive.Sent {
	sent.Fields = slices.Clone(sent.Fields)
	for i, field := range sent.Fields {
		if strings.HasPrefix(field.Value, l.origin+"/") {
			field.Value = l.address(field.Value)
		}
		sent.Fields[i].Value = cmp.Or(l.withoutOrigin(field.Value), "its own origin")
	}
	return sent
}

func (l localiser) request(method, rawURL string) string {
	_, address, _ := strings.Cut(l.rules.Key(method, rawURL), " ")
	return method + " " + l.address(address)
}

func (l localiser) held(h archive.Held) string {
	return "held back " + h.Kind + " " + strings.TrimSpace(l.request(h.Method, h.URL))
}

// sighting is one request as a field sees it.
type sighting struct {
	step   int
	answer string
	miss   *archive.Miss
	url    string
	sent   []archive.Sent
	// down marks a request for the app's own data that its server could not answer.
	down bool
}

// requests is what every pass asked of one method and address.
type requests struct {
	byPass [][]sighting
	// counted is true for what a script sends on purpose. How often the browser asks for a picture depends on its memory.
	counted bool
	// matters is false for the page's own code while it loads well: its files are how the page is built, not what it does.
	matters, missed bool
	// isCode is true for a script or a style sheet.
	isCode, isSocket bool
}

func gatherRequests(results []*pass.Result, local []localiser, lastStep int, comparison Comparison) map[string]*requests {
	all := map[string]*requests{}
	for i, result := range results {
		for _, record := range result.Traffic {
			if record.Step > lastStep || traffic.FetchedByUs(record.Resource) {
				continue
			}
			key := local[i].request(record.Method, record.URL)
			if all[key] == nil {
				all[key] = &requests{byPass: make([][]sighting, len(results))}
			}
			r, own := all[key], strings.HasPrefix(key, record.Method+" /")
			plumbing := slices.Contains([]string{"preflight", "prefetch", "manifest"}, record.Resource) ||
				own && slices.Contains([]string{"script", "stylesheet", "other"}, record.Resource) || comparison == Behaviour && isAsset(record)
			seen := sighting{step: record.Step, answer: answerOf(record), miss: record.Miss, url: record.URL}
			seen.down = result.IsDown(record)
			for _, sent := range record.Sent {
				seen.sent = append(seen.sent, local[i].sent(sent))
			}
			r.byPass[i] = append(r.byPass[i], seen)
			r.isCode, r.isSocket = record.Resource == "script" || record.Resource == "stylesheet", record.Resource == "websocket"
			r.counted = r.counted || slices.Contains([]string{"fetch", "xhr", "ping", "eventsource", "websocket"}, record.Resource)
			r.matters = r.matters || !plumbing || record.Outcome != archive.Answered && !record.NotCovered || record.Status >= 400
			r.missed = r.missed || record.Miss != nil
		}
	}
	return all
}

// maxBeaconBytes is the size up to which a picture is asked for only to tell its server something.
const maxBeaconBytes = 100

// isAsset is true for a file that counts by what it does or shows, under whatever name.
func isAsset(record traffic.Record) bool {
	if record.Resource == "image" {
		return record.Stilled != "" || record.Body.Size > maxBeaconBytes || !strings.Contains(record.URL, "?")
	}
	// A service worker fetches the build's files itself.
	fetchesFile := record.Resource == "fetch" || record.Resource == "xhr"
	if fetchesFile && record.Method == http.MethodGet && slices.ContainsFunc(record.Headers, namesBuiltFile) {
		return record.Body.Size > maxBeaconBytes || !strings.Contains(record.URL, "?")
	}
	return slices.Contains([]string{"script", "stylesheet", "font", "media"}, record.Resource)
}

var builtFileType = regexp.MustCompile(`(?i)^((image|font|audio|video)/|text/css|(text|application)/(javascript|wasm))`)

func namesBuiltFile(header archive.Header) bool {
	return strings.EqualFold(header.Name, "Content-Type") && builtFileType.MatchString(header.Value)
}

func answerOf(record traffic.Record) string {
	answer := strconv.Itoa(record.Status)
	switch {
	case record.Miss != nil:
		return notInArchive
	case record.NotCovered:
		return notCovered
	case record.Outcome == archive.Failed || record.Outcome == archive.Unanswered:
		answer = string(record.Outcome)
	case record.Outcome == archive.Cut:
		answer += " cut short"
	}
	if record.Stilled != "" {
		answer += " animated " + record.Stilled
	}
	return answer
}

func short(digest string) string { return digest[max(0, len(digest)-8):] }

// values gives each pass's answers at one step. Uncounted requests are all judged at the first step that has one.
func (r *requests) values(step int) (values []string, asked bool) {
	first := step + 1
	for _, sightings := range r.byPass {
		var answers []string
		for _, s := range sightings {
			first = min(first, s.step)
			if s.step == step || !r.counted {
				answers = append(answers, s.answer)
			}
		}
		slices.Sort(answers)
		distinct := slices.Compact(slices.Clone(answers))
		value := strings.Join(distinct, ", ")
		if r.counted && len(answers) > len(distinct) {
			value += fmt.Sprintf(" (%d requests)", len(answers))
		}
		values, asked = append(values, value), asked || value != ""
	}
	return values, asked && (r.counted || first == step)
}

// compareRequests judges the requests of one step. With onlyMisses, it judges only those that an archive could not answer.
func (l *ledger) compareRequests(all map[string]*requests, keys []string, step int, onlyMisses bool) {
	for _, key := range keys {
		r := all[key]
		if !r.missed && (onlyMisses || !r.matters) {
			continue
		}
		values, asked := r.values(step)
		if !asked {
			continue
		}
		note := ""
		for _, s := range slices.Concat(r.byPass...) {
			if s.miss != nil {
				note = l.terms.Text(s.miss.Err())
			}
		}
		lacks := func(values []string) bool {
			return slices.ContainsFunc(values, func(v string) bool { return strings.Contains(v, notInArchive) })
		}
		request := reading{kind: Network, target: key, values: values, note: note}
		if lacks(values[:l.livePasses]) && lacks(values[l.livePasses:]) && l.allows.covering(request.name(), Network, nil) == nil {
			l.missed(Network, key, "neither archive can answer it, so what it leads to was not seen", 1)
			continue
		}
		isUp := func(sightings []sighting) bool {
			return len(sightings) == 0 || slices.ContainsFunc(sightings, func(s sighting) bool { return !s.down })
		}
		if !slices.ContainsFunc(r.byPass, isUp) && l.allows.covering(request.name(), Network, nil) == nil {
			l.missed(Network, key, "its server is down on both sides ("+values[0]+"), so only what the page does without it was seen; start the server, or allow this field", 1)
		}
		l.judge(request)
		addresses, sent := make([][]string, len(r.byPass)), make([][]archive.Sent, len(r.byPass))
		for pass, sightings := range r.byPass {
			for _, s := range sightings {
				if s.step == step || !r.counted {
					addresses[pass], sent[pass] = append(addresses[pass], s.url), append(sent[pass], s.sent...)
				}
			}
		}
		l.compareBlanked(Network, key, addresses)
		if r.counted || explore.Writes(strings.Fields(key)[0]) {
			l.compareSent(key, sent, r.isSocket)
		}
	}
}

// unevenCover says why differences from this step on prove nothing, if the seal kept from some passes what it did not keep from the others.
// That is so when only they had the response stored, or when their code is split into other files.
func unevenCover(all map[string]*requests, keys []string, step int) string {
	for _, key := range keys {
		uncovered, answered := 0, 0
		for _, sightings := range all[key].byPass {
			if slices.ContainsFunc(sightings, func(s sighting) bool { return s.step == step && s.answer == notCovered }) {
				uncovered++
			} else if all[key].isCode || slices.ContainsFunc(sightings, func(s sighting) bool { return s.step == step }) {
				answered++
			}
		}
		if uncovered > 0 && answered > 0 {
			return fmt.Sprintf("under the seal, %s had no stored answer in some passes only, so the sides are not comparable from there on", key)
		}
	}
	return ""
}

func keysByStep(all map[string]*requests) map[int][]string {
	steps := map[int][]string{}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		for _, s := range slices.Concat(all[key].byPass...) {
			if list := steps[s.step]; len(list) == 0 || list[len(list)-1] != key {
				steps[s.step] = append(list, key)
			}
		}
	}
	return steps
}

func trafficOf(result *pass.Result) Traffic {
	t, origins := Traffic{Held: len(result.Held), NotCovered: append([]string{}, result.NotCovered()...)}, map[string]bool{}
	for _, record := range result.Traffic {
		if traffic.FetchedByUs(record.Resource) || record.NotCovered {
			continue
		}
		t.Requests++
		if u, err := url.Parse(record.URL); err == nil {
			origins[strings.Replace(u.Scheme, "ws", "http", 1)+"://"+u.Host] = true
		}
		switch record.Outcome {
		case archive.Failed, archive.Cut:
			t.Failed++
		case archive.Unanswered:
			t.Unanswered++
		}
	}
	t.Origins = len(origins)
	return t
}
