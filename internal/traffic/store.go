package traffic

import (
	"bytes"
	"net/http"
	"slices"
	"sync"

	"github.com/clonegate/clonegate/archive"
)

// Store holds the responses that one side has given, to answer reads under a seal. The journeys of a side share one,
// and what a sealed journey finds in it is steady only if the ordinary ones have ended. The zero Store is ready to use.
type Store struct {
	// WritesOnce has it also answer a write that an earlier journey sent while its page was loading.
	WritesOnce bool

	// mu guards the rest.
	mu        sync.Mutex
	responses map[string]*response
	// sealed says, of each address that has been asked for, whether that was first under a seal.
	sealed map[string]bool
}

// response is the source for one stored answer. A body that is too large for memory is in its own proxy's files.
type response struct {
	entry archive.Entry
	body  []byte
}

func (s *Store) put(key string, r *response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.responses == nil {
		s.responses = map[string]*response{}
	}
	s.responses[key] = r
}

func (s *Store) get(key string) *response {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.responses[key]
}

func (s *Store) noteAddress(address string, sealed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sealed == nil {
		s.sealed = map[string]bool{}
	}
	if _, seen := s.sealed[address]; !seen {
		s.sealed[address] = sealed
	}
}

func (s *Store) isSealed(address string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sealed[address]
}

// reusable is true for a response that is whole, and that a page can be given again.
func reusable(entry *archive.Entry) bool {
	_, whole := wholeRange(entry)
	isPart := entry.Status == http.StatusPartialContent && !whole
	return entry.Outcome == archive.Answered && !isPart && !slices.Contains([]string{"websocket", "eventsource", SourceMapResource}, entry.Resource)
}

// keep stores a live response.
func (p *Proxy) keep(x *Exchange, body []byte) {
	entry := x.record.Entry
	entry.Resource, entry.Messages = x.resource, nil
	if !reusable(&entry) {
		return
	}
	inMemory := body != nil || entry.Body.Size == 0
	if inMemory {
		entry.Body.Size = int64(len(body))
	}
	key, stored := p.rules.Key(entry.Method, entry.URL)+entry.RequestDigest, &response{entry, body}
	p.own.put(key, stored)
	if inMemory {
		p.shared.put(key, stored)
	}
}

// storedAnswer prefers what this context was given itself. It is nil if nothing answers out.
func (p *Proxy) storedAnswer(out Outgoing) source {
	key, digest := p.rules.Key(out.Method, out.URL), p.BodyDigest(out.Header.Get("Content-Type"), out.Body)
	fits := func(entry *archive.Entry) bool { return entry.RequestDigest == digest && reusable(entry) }
	if p.stored != nil && p.sourceFor(out) == p.stored && p.stored.pick(p.stored.keyOf(out.Method, out.URL), fits, false) != nil {
		return p.stored
	}
	for _, store := range []*Store{&p.own, p.shared} {
		if stored := store.get(key + digest); stored != nil {
			return stored
		}
	}
	return nil
}

func (r *response) prepare(x *Exchange, _ *http.Request, _ []byte) func() answer {
	return func() answer {
		record := &x.record
		record.Outcome, record.Status, record.Headers, record.Body, record.Encoded = r.entry.Outcome, r.entry.Status, r.entry.Headers, r.entry.Body, r.entry.Encoded
		record.Repeat = true
		if r.body == nil && r.entry.Body.Size > 0 {
			return x.proxy.live.fromStore(x)
		}
		return answer{body: bytes.NewReader(r.body)}
	}
}

func (*response) socket(x *Exchange, r *http.Request) socketAnswer { return notCovered{}.socket(x, r) }
