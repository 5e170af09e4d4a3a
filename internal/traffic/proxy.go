// Package traffic stands between one browser context and its answers, which come
// from the network or from an archive. It decides what may go out, and holds each response
// until the driver releases it, so that a page gets its answers in a fixed order.
package traffic

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"encoding/base64"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/sys/crash"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

// source is where answers come from.
type source interface {
	// prepare may start on an answer. The function that it returns is called once the exchange is released.
	prepare(x *Exchange, r *http.Request, body []byte) func() answer
	// socket answers a released WebSocket handshake.
	socket(x *Exchange, r *http.Request) socketAnswer
}

// Config describes a proxy. It needs Live, Stored or both.
type Config struct {
	Certificate tls.Certificate
	// Rules are those of the archive if there is no Live.
	Rules      redact.Rules
	Exemptions explore.Exemptions
	// Disposable is the origin of an app whose data may be changed, or "".
	Disposable string
	// Follows is the origin within which plain links are followed, or "".
	Follows string
	// Hosts fails the requests that it blocks.
	Hosts upstream.Hosts
	Stubs []Stub
	// Edit, if set, is given each whole document, script, style sheet and answer to a script, and returns what the page gets.
	Edit func(archive.Entry, []byte) []byte
	// Shared, if set, is the store that the other journeys of this side use.
	Shared *Store
	// Without Live the proxy has no means of reaching the network.
	Live   *LiveConfig
	Stored *StoredConfig
}

// Proxy serves one browser context.
type Proxy struct {
	// Password, with User, is the credential without which the proxy serves nobody.
	Password string

	outbox
	edit        func(archive.Entry, []byte) []byte
	hosts       upstream.Hosts
	own         Store
	shared      *Store
	live        *live
	stored      *replayed
	rules       redact.Rules
	secrets     *redact.Secrets
	certificate tls.Certificate
	listener    net.Listener
	tunnels     *tunnelListener
	servers     []*http.Server
	ctx         context.Context
	stop        context.CancelFunc
	handlers    sync.WaitGroup

	servedAnimation atomic.Bool

	// mu guards the rest, and what an Exchange shares with the driver.
	mu       sync.Mutex
	closed   bool
	gated    bool
	started  time.Time
	tagged   map[string]*Exchange
	sockets  map[string]int
	released []*Exchange
	stubs    []Stub
}

// Start starts a proxy.
func Start(config Config) (*Proxy, error) {
	rules := config.Rules
	if config.Live == nil {
		rules = RulesOf(config.Stored.Archive)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{
		Password: rand.Text(), rules: rules, outbox: outbox{inForce: explore.SendRules{Exemptions: config.Exemptions, Disposable: config.Disposable, Follows: config.Follows}}, stubs: config.Stubs, hosts: config.Hosts, edit: config.Edit, shared: cmp.Or(config.Shared, &Store{}),
		certificate: config.Certificate, listener: listener, tunnels: newTunnelListener(listener.Addr()),
		secrets: redact.NewSecrets(rules.KeptCookies), started: time.Now(), tagged: map[string]*Exchange{}, sockets: map[string]int{},
	}
	p.ctx, p.stop = context.WithCancel(context.Background())
	if config.Live != nil {
		p.live = &live{proxy: p, config: *config.Live, ranged: map[string]archive.Entry{}, streams: map[string]int{}}
	}
	if config.Stored != nil {
		p.stored = newReplayed(p, *config.Stored)
	}
	p.serve(listener, p.serveFront)
	p.serve(p.tunnels, p.serveRequest)
	return p, nil
}

func (p *Proxy) serve(listener net.Listener, handle http.HandlerFunc) {
	server := &http.Server{
		ErrorLog:    log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return p.ctx },
		// Chromium allows URLs of 2 MiB.
		MaxHeaderBytes: 4 << 20,
		Handler: crash.OnPanic(func(w http.ResponseWriter, r *http.Request) {
			if p.enter() {
				defer p.handlers.Done()
				handle(w, r)
			}
		}),
	}
	p.servers = append(p.servers, server)
	go func() { _ = server.Serve(listener) }()
}

// enter counts work that Close must wait for, and refuses it afterwards.
func (p *Proxy) enter() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.handlers.Add(1)
	}
	return !p.closed
}

// URL is the proxy's address, as a browser takes it.
func (p *Proxy) URL() string { return "http://" + p.listener.Addr().String() }

// Begin marks the navigation. With gated set, the driver releases handshakes and delivers streams; otherwise they flow by themselves.
func (p *Proxy) Begin(gated bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.started, p.gated = time.Now(), gated
}

func (p *Proxy) isGated() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.gated
}

// Close ends every exchange. Traffic is final afterwards.
func (p *Proxy) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.stop()
	for _, server := range p.servers {
		server.Close()
	}
	p.handlers.Wait()
}

func (p *Proxy) serveFront(w http.ResponseWriter, r *http.Request) {
	expected := "Basic " + base64.StdEncoding.EncodeToString([]byte(User+":"+p.Password))
	switch {
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(expected)) != 1:
		w.Header().Set("Proxy-Authenticate", `Basic realm="clonegate"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		p.openTunnel(w)
	default:
		p.serveRequest(w, r)
	}
}

// User is the user name that goes with a Proxy's Password.
const User = "clonegate"
