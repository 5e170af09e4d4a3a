// Package testsite serves small sites on loopback for specs and benchmarks.
//
// A site can answer late, be edited while it runs, list what it was asked, and go
// offline while it counts the attempts to reach it.
//
//	site := testsite.Serve(GinkgoTB(), testsite.Config{
//		Files: map[string]string{"/": testsite.Page(`<p id="price">10 EUR</p>`, "")},
//		Edits: []testsite.Edit{{From: "10 EUR", To: "99 EUR"}},
//	})
package testsite

import (
	"bytes"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"
)

// T is the part of testing.TB and of GinkgoT that a site needs.
type T interface {
	Helper()
	Skip(args ...any)
	Cleanup(func())
	Fatalf(format string, args ...any)
	TempDir() string
}

// Config describes a site. A path is looked up in Handlers, then Files, then Dir.
type Config struct {
	// Handlers maps an exact path to its handler. Edits do not apply to them.
	Handlers map[string]http.HandlerFunc
	// Files maps a path to its content. The extension gives the type; without one it is HTML.
	Files map[string]string
	// Dir is a directory to serve, with index.html for a path that ends in a slash.
	Dir string
	// Header is added to each response from Files and Dir.
	Header http.Header
	// Edits are applied in order to the text in Files and Dir, after SetEdited(true).
	Edits []Edit
	// Latency delays each response.
	Latency Latency
	// HTTPS serves TLS with HTTP/2, under a new authority: see Site.CAFile.
	HTTPS bool
}

// Edit replaces every occurrence of From with To.
type Edit struct{ From, To string }

// Latency is a range of delays. The same seed draws the same sequence.
type Latency struct {
	Min, Max time.Duration
	Seed     uint64
}

// Request is one request as the site received it.
type Request struct {
	Method, Path, Query, Proto string
	Header                     http.Header
	// Body holds the first mebibyte of the body. A handler still reads all of it.
	Body []byte
}

const loggedBodyLimit = 1 << 20

// Site is a running site. Its methods are safe for concurrent use.
type Site struct {
	// URL is the origin, with no trailing slash: http://127.0.0.1:PORT.
	URL string
	// CAFile is the PEM file of the authority that signed an HTTPS site's certificate.
	CAFile string

	t        T
	config   Config
	server   *httptest.Server
	listener *switchedListener

	mu       sync.Mutex
	random   *rand.Rand
	edited   bool
	requests []Request
}

// Serve starts a site, which is closed when the test ends.
func Serve(t T, config Config) *Site {
	t.Helper()
	Slow(t)
	site := &Site{t: t, config: config, random: rand.New(rand.NewPCG(config.Latency.Seed, 0))}
	site.server = httptest.NewUnstartedServer(http.HandlerFunc(site.answer))
	site.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.listener = newSwitchedListener(site.server.Listener)
	site.server.Listener = site.listener
	t.Cleanup(site.Close)
	if config.HTTPS {
		if err := site.startTLS(); err != nil {
			t.Fatalf("testsite: %v", err)
		}
	} else {
		site.server.Start()
	}
	site.URL = site.server.URL
	return site
}

// Client returns a client that trusts the site's certificate.
func (s *Site) Client() *http.Client { return s.server.Client() }

// Close drops every connection and frees the port, so that the site is down.
func (s *Site) Close() {
	s.listener.setOffline(true)
	s.server.Close()
}

// SetEdited switches the edits on or off. An edit that matches nothing fails the test,
// because the "changed" site would be the same site.
func (s *Site) SetEdited(on bool) {
	s.t.Helper()
	if on {
		if err := s.config.checkEdits(); err != nil {
			s.t.Fatalf("testsite: %v", err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.edited = on
}

// SetOffline drops every connection, open or new. The port stays bound so that attempts are counted.
func (s *Site) SetOffline(on bool) { s.listener.setOffline(on) }

// OfflineContacts is the number of connections attempted while the site was offline.
func (s *Site) OfflineContacts() int { return s.listener.refusedCount() }

// Requests returns the requests received so far, in order of arrival.
func (s *Site) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Paths returns the path of each request received so far.
func (s *Site) Paths() []string {
	var paths []string
	for _, request := range s.Requests() {
		paths = append(paths, request.Path)
	}
	return paths
}

func (s *Site) answer(w http.ResponseWriter, r *http.Request) {
	// A body cut short is logged as far as it came.
	body, _ := io.ReadAll(io.LimitReader(r.Body, loggedBodyLimit))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), r.Body))

	s.mu.Lock()
	s.requests = append(s.requests, Request{r.Method, r.URL.Path, r.URL.RawQuery, r.Proto, r.Header.Clone(), body})
	delay, edited := s.config.Latency.draw(s.random), s.edited
	s.mu.Unlock()

	select {
	case <-time.After(delay):
	case <-r.Context().Done():
		return
	}
	if handler, ok := s.config.Handlers[r.URL.Path]; ok {
		handler(w, r)
		return
	}
	s.config.serveContent(w, r, edited)
}

func (l Latency) draw(random *rand.Rand) time.Duration {
	if l.Max <= l.Min {
		return l.Min
	}
	return l.Min + time.Duration(random.Int64N(int64(l.Max-l.Min)+1))
}
