package judge

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/traffic"
)

const notInArchive = "not in the archive"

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
	return strings.NewReplacer(url.QueryEscape(l.origin), "", l.origin, "").Replace(text)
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
}

// requests is what every pass asked of one method and address.
type requests struct {
	byPass [][]sighting
	// counted is true for what a script sends on purpose. How often the browser asks for a picture depends on its memory.
	counted bool
	// matters is false for the page's own code while it loads well: its files are how the page is built, not what it does.
	matters, missed bool
}

func gatherRequests(results []*pass.Result, local []localiser, lastStep int, withBodies bool, comparison Comparison) map[string]*requests {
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
			r.byPass[i] = append(r.byPass[i], sighting{record.Step, answerOf(record, withBodies), record.Miss, record.URL})
			r.counted = r.counted || slices.Contains([]string{"fetch", "xhr", "ping", "eventsource", "websocket"}, record.Resource)
			r.matters = r.matters || !plumbing || record.Outcome != archive.Answered || record.Status >= 400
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
	return slices.Contains([]string{"script", "stylesheet", "font", "media"}, record.Resource)
}

func answerOf(record traffic.Record, withBodies bool) string {
	answer := strconv.Itoa(record.Status)
	switch {
	case record.Miss != nil:
		return notInArchive
	case record.Outcome == archive.Failed || record.Outcome == archive.Unanswered:
		answer = string(record.Outcome)
	case record.Outcome == archive.Cut:
		answer += " cut short"
	}
	if record.Stilled != "" {
		answer += " animated " + record.Stilled
	}
	if withBodies && record.RequestDigest != "" {
		answer += " for body " + short(record.RequestDigest)
	}
	for _, message := range record.Messages {
		if withBodies && message.Sent {
			answer += " sent " + short(message.Digest)
		}
	}
	return answer
}

func short(digest string) string { return digest[max(0, len(digest)-8):] }

// compareHeldBodies judges what the page would have told its server on the way to a checkpoint.
func (l *ledger) compareHeldBodies(checkpoints []evidence.Checkpoint, local []localiser) {
	bodies := map[string][][]string{}
	for i, checkpoint := range checkpoints {
		for _, h := range checkpoint.Held {
			if h.Kind == "navigation" && h.Digest == "" {
				continue
			}
			key, body := local[i].held(h), "no body"
			if bodies[key] == nil {
				bodies[key] = make([][]string, len(checkpoints))
			}
			if h.Digest != "" {
				body = "body " + short(h.Digest)
			}
			bodies[key][i] = append(bodies[key][i], body)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(bodies)) {
		r := reading{kind: Network, target: key}
		for _, sent := range bodies[key] {
			slices.Sort(sent)
			r.values = append(r.values, strings.Join(slices.Compact(sent), ", "))
		}
		l.judge(r)
	}
}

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
		l.judge(request)
		addresses := make([][]string, len(r.byPass))
		for pass, sightings := range r.byPass {
			for _, s := range sightings {
				if s.step == step || !r.counted {
					addresses[pass] = append(addresses[pass], s.url)
				}
			}
		}
		l.compareBlanked(Network, key, addresses)
	}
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
	t, origins := Traffic{Held: len(result.Held)}, map[string]bool{}
	for _, record := range result.Traffic {
		if traffic.FetchedByUs(record.Resource) {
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
