package traffic

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// Store holds the responses that have been given. Each browser context has one, which answers its reads under a seal, so that no journey depends on another.
// The journeys of a side share one more, for what is to be sent only once. The zero Store is ready to use.
type Store struct {
	// WritesOnce has it also answer a write that an earlier journey sent while its page was loading.
	WritesOnce bool
	// ReadsOnce, if set, chooses the addresses that it answers in every journey after the first.
	ReadsOnce func(url string) bool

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
	// shared marks one that another context was given.
	shared bool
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

// Sealed lists the addresses that were first asked for under a seal, which no journey may fetch.
func (s *Store) Sealed() (addresses []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for address, sealed := range s.sealed {
		if sealed {
			addresses = append(addresses, strings.TrimSpace(address))
		}
	}
	slices.Sort(addresses)
	return addresses
}

// Seal adds addresses that Sealed has listed.
func (s *Store) Seal(addresses ...string) {
	for _, address := range addresses {
		s.noteAddress(" "+address, true)
	}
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
	key, stored := p.rules.Key(entry.Method, entry.URL)+entry.RequestDigest, &response{entry: entry, body: body}
	p.own.put(key, stored)
	if inMemory && (p.shared.WritesOnce && explore.Writes(entry.Method) || p.shared.ReadsOnce != nil && p.shared.ReadsOnce(entry.URL)) {
		p.shared.put(key, &response{entry: entry, body: body, shared: true})
	}
}

// storedAnswer returns what this context was given before, or with shared any context of the side. It is nil if nothing answers out.
func (p *Proxy) storedAnswer(out Outgoing, shared bool) source {
	key, digest := p.rules.Key(out.Method, out.URL), p.BodyDigest(out.Header.Get("Content-Type"), out.Body)
	if p.stored != nil && p.sourceFor(out) == p.stored && p.stored.wasUsed(out.Method, out.URL, digest) {
		return p.stored
	}
	if stored := p.own.get(key + digest); stored != nil {
		return stored
	}
	if stored := p.shared.get(key + digest); stored != nil && shared {
		return stored
	}
	return nil
}

func (r *response) prepare(x *Exchange, _ *http.Request, _ []byte) func() answer {
	return func() answer {
		record := &x.record
		record.Outcome, record.Status, record.Headers, record.Body, record.Encoded = r.entry.Outcome, r.entry.Status, r.entry.Headers, r.entry.Body, r.entry.Encoded
		record.Repeat = !r.shared
		if live := x.proxy.live; r.shared && live != nil {
			x.proxy.keep(x, r.body)
			if live.config.Record {
				// A body that cannot be written fails the archive.
				record.Body, _ = live.store(r.body)
			}
		}
		if r.body == nil && r.entry.Body.Size > 0 {
			return x.proxy.live.fromStore(x)
		}
		return answer{body: bytes.NewReader(r.body)}
	}
}

func (*response) socket(x *Exchange, r *http.Request) socketAnswer { return notCovered{}.socket(x, r) }
