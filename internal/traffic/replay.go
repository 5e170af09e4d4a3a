package traffic

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

// RulesOf returns what a request passes through before it is matched with one of a's entries.
func RulesOf(a *archive.Archive) redact.Rules {
	n := a.Normalization
	return redact.Rules{VolatileQueryKeys: n.VolatileQueryKeys, VolatileBodyFields: n.VolatileBodyFields, KeptCookies: n.KeptCookies, Salt: n.Salt}
}

// StoredConfig says how a proxy answers from an archive.
type StoredConfig struct {
	Archive *archive.Archive
	// Answers chooses the requests that the archive answers, in a proxy that sends the others on.
	Answers func(method, url string) bool
	// OnSchedule has no response ready before its recorded time after the navigation.
	OnSchedule bool
	// Journey is the number of the journey whose entries come first.
	Journey int
	// AnyBody answers a request in its turn even if it was recorded with another body, since bodies are compared as data.
	AnyBody bool
}

func newReplayed(p *Proxy, config StoredConfig) *replayed {
	s := &replayed{StoredConfig: config, proxy: p, byKey: map[string][]*archive.Entry{}, used: map[*archive.Entry]bool{}}
	for i := range s.Archive.Entries {
		entry := &s.Archive.Entries[i]
		key := p.rules.Key(entry.Method, entry.URL)
		switch known := s.byKey[key]; {
		case len(known) == 0 || known[0].Journey == entry.Journey:
			s.byKey[key] = append(known, entry)
		case entry.Journey == s.Journey:
			s.byKey[key] = []*archive.Entry{entry}
		}
	}
	return s
}

type replayed struct {
	StoredConfig
	proxy *Proxy
	byKey map[string][]*archive.Entry

	// mu guards used.
	mu   sync.Mutex
	used map[*archive.Entry]bool
}

// pick returns the first unused entry that fits. Once the answers have run out, it repeats the last.
func (s *replayed) pick(key string, fits func(*archive.Entry) bool, use bool) (found *archive.Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entry := range s.byKey[key] {
		if fits(entry) {
			if found = entry; !s.used[entry] {
				s.used[entry] = use
				break
			}
		}
	}
	return found
}

// fitsRange is false for a recorded part of a resource, unless that very part is asked for.
func fitsRange(entry *archive.Entry, asked string) bool {
	_, whole := wholeRange(entry)
	return whole || entry.Status != http.StatusPartialContent && entry.Status != http.StatusRequestedRangeNotSatisfiable ||
		headerValue(entry.RequestHeaders, "Range") == asked
}

func (s *replayed) keyOf(method, url string) string {
	for _, spelling := range []string{url, reescaped(url)} {
		if key := s.proxy.rules.Key(method, spelling); s.byKey[key] != nil {
			return key
		}
	}
	// A token that the page made up itself is stored as its stand-in.
	return s.proxy.rules.Key(method, s.proxy.secrets.Replace(url))
}

func (s *replayed) has(method, url string) bool { return s.byKey[s.keyOf(method, url)] != nil }

// wasUsed is true if this context has been given a whole answer to a request.
func (s *replayed) wasUsed(method, url, digest string) bool {
	entries := s.byKey[s.keyOf(method, url)]
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(entries, func(e *archive.Entry) bool { return s.used[e] && e.RequestDigest == digest && reusable(e) })
}

// find fills in the record from the archive, or marks it as a miss and returns nil.
func (s *replayed) find(x *Exchange, r *http.Request, body []byte) *archive.Entry {
	record := &x.record
	key := s.keyOf(record.Method, record.URL)
	asSent := s.proxy.digestAsSent(r.Header.Get("Content-Type"), body)
	entry := s.pick(key, func(e *archive.Entry) bool {
		return (e.RequestDigest == record.RequestDigest || e.RequestDigest == asSent) && fitsRange(e, r.Header.Get("Range"))
	}, true)
	if entry == nil && s.AnyBody {
		entry = s.pick(key, func(e *archive.Entry) bool { return fitsRange(e, r.Header.Get("Range")) }, true)
	}
	environment := s.Archive.Environment
	switch {
	case s.proxy.hosts.Blocks(r.URL), entry == nil && (upstream.Hosts{Only: environment.OnlyHosts, Block: environment.BlockHosts}).Blocks(r.URL):
		record.Outcome, record.Error = archive.Failed, upstream.ErrBlocked.Error()
	case entry == nil && len(s.byKey[key]) > 0:
		s.miss(x, "recorded only with another body or range").Nearest = key
	case entry == nil:
		miss := s.miss(x, "not in the archive")
		miss.Nearest, miss.VolatileQueryKeys = s.proxy.rules.Nearest(record.Method, record.URL, slices.Sorted(maps.Keys(s.byKey)))
	case entry.Outcome == archive.Bodyless:
		s.miss(x, "the archive lacks the response's body")
	default:
		record.Outcome, record.Error, record.Status = entry.Outcome, entry.Error, entry.Status
		record.Headers, record.Body, record.Encoded = entry.Headers, entry.Body, entry.Encoded
		x.sent, x.wasRanged = entry.Started, headerValue(entry.RequestHeaders, "Range") != ""
		s.keepSchedule(r.Context(), record, entry)
		s.recordAgain(record, entry)
		return entry
	}
	return nil
}

// recordAgain gives a recording proxy the body of an answer that did not come from the network.
func (s *replayed) recordAgain(record *Record, entry *archive.Entry) {
	live := s.proxy.live
	if live == nil || !live.config.Record || entry.Body.Size == 0 {
		return
	}
	record.Messages = entry.Messages
	// A body that is missing fails the archive when it is published.
	if body, err := s.Archive.OpenBody(entry.Body); err == nil {
		defer body.Close()
		data, _ := io.ReadAll(body)
		_, _ = live.store(data)
	}
}

func (s *replayed) miss(x *Exchange, reason string) *archive.Miss {
	x.record.Outcome = archive.Failed
	x.record.Miss = &archive.Miss{Method: x.record.Method, URL: redact.URL(x.record.URL), Reason: reason}
	return x.record.Miss
}

func arrival(entry *archive.Entry) time.Duration {
	if len(entry.Messages) > 0 || entry.Outcome == archive.LeftOpen {
		return entry.Offset + entry.Wait
	}
	return entry.Offset + entry.Wait + entry.Receive
}

func (s *replayed) keepSchedule(ctx context.Context, record *Record, entry *archive.Entry) {
	if !s.OnSchedule || entry.Outcome == archive.Unanswered {
		return
	}
	select {
	case <-time.After(arrival(entry) - record.Offset - time.Since(record.Started)):
	case <-ctx.Done():
	}
}

// Scheduled returns how long after the first document the next answer to a request arrived, if a recorded schedule is being kept.
func (p *Proxy) Scheduled(method, url string) (time.Duration, bool) {
	s := p.stored
	if s == nil || !s.OnSchedule {
		return 0, false
	}
	entry := s.pick(p.rules.Key(method, url), func(*archive.Entry) bool { return true }, false)
	if entry == nil || entry.Outcome == archive.Unanswered {
		return 0, false
	}
	return arrival(entry) - arrival(&s.Archive.Entries[0]), true
}

func (s *replayed) prepare(x *Exchange, r *http.Request, sent []byte) func() answer {
	return func() answer {
		entry := s.find(x, r, sent)
		if entry == nil {
			return answer{}
		}
		if len(entry.Messages) > 0 || entry.Outcome == archive.LeftOpen && entry.Body.Size == 0 {
			return answer{stream: s.stream(x, entry)}
		}
		if entry.Body.Size == 0 {
			return answer{body: bytes.NewReader(nil)}
		}
		body, err := s.Archive.OpenBody(entry.Body)
		if err != nil {
			s.miss(x, err.Error())
			return answer{}
		}
		return answer{body: s.proxy.withOwnSecrets(entry, body), finish: func() { body.Close() }}
	}
}

func (s *replayed) socket(x *Exchange, r *http.Request) socketAnswer {
	entry := s.find(x, r, nil)
	if entry == nil || entry.Status != http.StatusSwitchingProtocols {
		return socketAnswer{}
	}
	stream := s.stream(x, entry)
	// A pass that records keeps the dialogue, also where an archive answered.
	return socketAnswer{stream: stream, finish: func() { x.record.Messages = stream.dialogue() }}
}

func (s *replayed) stream(x *Exchange, entry *archive.Entry) *Stream {
	var data []byte
	if entry.Body.Size > 0 {
		body, err := s.Archive.OpenBody(entry.Body)
		if err == nil {
			data, err = io.ReadAll(body)
			body.Close()
		}
		if err != nil {
			s.miss(x, err.Error())
			return nil
		}
	}
	stream := newStream()
	stream.replayed, stream.plan = true, entry.Messages
	stream.onStray = func() {
		x.record.Miss = &archive.Miss{Method: x.record.Method, URL: redact.URL(x.record.URL), Reason: "the page sent a WebSocket message that was not recorded"}
	}
	for _, m := range entry.Messages {
		if !m.Sent {
			size := min(max(m.Size, 0), int64(len(data)))
			stream.hear(message{Message: m, data: data[:size], cut: m.Close && entry.Outcome == archive.Cut})
			data = data[size:]
		}
	}
	return stream
}

// Unservable counts the requests for which a holds no usable response at all.
func Unservable(a *archive.Archive) int {
	rules, usable := RulesOf(a), map[string]bool{}
	for _, entry := range a.Entries {
		if !FetchedByUs(entry.Resource) {
			key := strings.Join([]string{rules.Key(entry.Method, entry.URL), entry.RequestDigest}, " ")
			usable[key] = usable[key] || entry.Outcome == archive.Answered || entry.Outcome == archive.LeftOpen
		}
	}
	maps.DeleteFunc(usable, func(_ string, ok bool) bool { return ok })
	return len(usable)
}
