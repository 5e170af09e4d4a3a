package pass

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/procgroup"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

// resetLimit bounds one reset.
const resetLimit = 2 * time.Minute

// HandlerOrigin is where a Go handler is served. No resolver is asked for it.
const HandlerOrigin = "http://app.localhost"

// fatal marks an error that no other journey would escape.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// Resets is true if each journey finds its server as the first did.
func (s *Setup) Resets() bool {
	return s.ResetURL != "" || s.ResetCommand != "" || s.Reset != nil || s.Handler != nil
}

// Wrote is true if a step sent a write that a live server answered.
func (r *Result) Wrote() bool {
	for _, record := range r.Traffic {
		if !r.Replayed && record.Step > 0 && record.Status > 0 && !record.Repeat && explore.Writes(record.Method) && SameSite(record.URL, r.Address) {
			return true
		}
	}
	return false
}

// turns has a channel for each origin, which is full while a pass has that server to itself. It spans runs, since a config gates its pages side by side.
var turns sync.Map

// takeTurn waits until no other pass can change the server's data.
func (spec Spec) takeTurn(ctx context.Context) (end func(), err error) {
	if s := spec.Setup; spec.Archive != nil || s.Handler != nil || !s.Disposable && !s.Resets() {
		return func() {}, nil
	}
	// The pass that plans the journey needs its turn first.
	if spec.Plan == nil && spec.Journey != nil {
		spec.Journey.AwaitEnd(ctx)
	}
	known, _ := turns.LoadOrStore(originOf(spec.Address()), make(chan struct{}, 1))
	turn := known.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// reset puts a live side's data back, in each way that the user gave.
func (spec Spec) reset(ctx context.Context) error {
	if spec.Archive != nil {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, resetLimit, fmt.Errorf("it took more than %v", resetLimit))
	defer cancel()
	s, address := spec.Setup, spec.Source.Address()
	for _, way := range []struct {
		setting wording.Term
		given   bool
		run     func() error
	}{
		{settings.ResetCommand, s.ResetCommand != "", func() error { return runReset(ctx, s.ResetCommand, address) }},
		{settings.Reset, s.Reset != nil, func() error { return s.Reset(ctx, address) }},
		{settings.ResetURL, s.ResetURL != "", func() error { return s.postReset(ctx, spec.URL) }},
	} {
		if !way.given {
			continue
		}
		if err := way.run(); err != nil {
			return fatal{wording.Errorf("%v failed, so the server's data is not known: %w", way.setting, err)}
		}
	}
	return nil
}

func runReset(ctx context.Context, line, address string) error {
	cmd := procgroup.Shell(line)
	var output bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "CLONEGATE_URL="+address), &output, &output
	err := procgroup.Run(ctx, cmd)
	if said := strings.TrimSpace(output.String()); err != nil && said != "" {
		return fmt.Errorf("%w, after %q", err, redact.Text(said[max(0, len(said)-300):]))
	}
	return err
}

func (s *Setup) postReset(ctx context.Context, side *url.URL) error {
	client, closeClient, err := s.connect()
	if err != nil {
		return err
	}
	defer closeClient()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, side.Scheme+"://"+side.Host+s.ResetURL, http.NoBody)
	if err != nil {
		return err
	}
	if password, given := side.User.Password(); given {
		request.SetBasicAuth(side.User.Username(), password)
	}
	response, err := client.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	// A redirect most often leads to a sign-in page.
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%w; have it answer 200 or 204, to anyone", &StatusError{response.StatusCode})
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// connect returns the way to the network. With a Go handler, it serves a new one for HandlerOrigin.
func (s *Setup) connect() (_ http.RoundTripper, end func(), err error) {
	client, err := upstream.New(s.Network())
	if err != nil {
		return nil, nil, err
	}
	if s.Handler == nil {
		return client, func() { client.Close() }, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		client.Close()
		return nil, nil, err
	}
	server := &http.Server{Handler: s.Handler(), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	own := &http.Transport{DisableCompression: true, DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, listener.Addr().String())
	}}
	return handlerRoute{own, client}, func() {
		client.Close()
		own.CloseIdleConnections()
		server.Close()
		if closer, closes := server.Handler.(io.Closer); closes {
			closer.Close()
		}
	}, nil
}

type handlerRoute struct{ own, others http.RoundTripper }

func (h handlerRoute) RoundTrip(r *http.Request) (*http.Response, error) {
	if "http://"+r.URL.Host == HandlerOrigin {
		return h.own.RoundTrip(r)
	}
	return h.others.RoundTrip(r)
}
