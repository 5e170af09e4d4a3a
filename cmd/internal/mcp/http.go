package mcp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"golang.org/x/net/netutil"
)

// Endpoint is the one path that is served.
const Endpoint = "/mcp"

const (
	maxBodyBytes    = 1 << 20
	maxHeaderBytes  = 32 << 10
	mostConnections = 1024
	// readLimit is for a request's headers, and again for its body. A response may take as long as its call.
	readLimit      = 15 * time.Second
	keepAliveLimit = 2 * time.Minute
)

// ServeHTTP serves streamable HTTP on listener until ctx ends. It then cancels the calls in hand and closes the browser.
func ServeHTTP(ctx context.Context, listener net.Listener, options HTTPOptions) error {
	defer listener.Close()
	if options.Token == "" || len(options.Hosts) == 0 || len(options.Policy.Roots) == 0 {
		return errors.New("an HTTP server needs a token, allowed hosts and allowed paths")
	}
	s, err := newService(options.Options)
	if err != nil {
		return err
	}
	defer s.pool.Close()
	h := &httpHandler{HTTPOptions: options, sessions: newSessions(options.MaxSessions, options.IdleTimeout)}
	defer h.sessions.endAll()
	h.transport = server.NewStreamableHTTPServer(s.mcp, server.WithSessionIdManagerResolver(h.sessions),
		// The handler has a stricter check of its own, which does not exempt localhost.
		server.WithDisableLocalhostProtection(true),
		server.WithStreamableHTTPLogger(slog.New(slog.NewTextHandler(options.Log, &slog.HandlerOptions{Level: slog.LevelWarn}))))
	h.sessions.expired = h.forget

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	web := &http.Server{
		Handler: h, BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: log.New(options.Log, "", 0),
		ReadHeaderTimeout: readLimit, IdleTimeout: keepAliveLimit, MaxHeaderBytes: maxHeaderBytes,
	}
	defer context.AfterFunc(ctx, func() { web.Close() })()
	err = web.Serve(netutil.LimitListener(listener, mostConnections))
	stop()
	s.calls.awaitIdle(cleanUpLimit)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// httpHandler checks each request before the transport sees it.
type httpHandler struct {
	HTTPOptions
	sessions  *sessions
	transport http.Handler
}

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The deadline also covers a refused body, which net/http would otherwise wait for.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(readLimit))
	switch {
	case !h.allows(r.Host, "80", "443"):
		refuse(w, http.StatusForbidden, "the Host header names none of the allowed hosts; the operator lists them in %s", HostsVar)
	case slices.ContainsFunc(r.Header.Values("Origin"), h.foreign):
		refuse(w, http.StatusForbidden, "the Origin header names none of the allowed hosts; the operator lists them in %s", HostsVar)
	case !h.authorized(r.Header.Get("Authorization")):
		w.Header().Set("WWW-Authenticate", `Bearer realm="clonegate"`)
		refuse(w, http.StatusUnauthorized, "the token is missing or wrong; send Authorization: Bearer and the value of %s", TokenVar)
	case r.URL.Path != Endpoint:
		refuse(w, http.StatusNotFound, "there is nothing here; the endpoint is %s", Endpoint)
	case r.Method != http.MethodPost && r.Method != http.MethodDelete:
		// The server never speaks unasked, so it offers no stream to GET.
		w.Header().Set("Allow", "POST, DELETE")
		refuse(w, http.StatusMethodNotAllowed, "send messages by POST, and end a session by DELETE")
	default:
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			refuse(w, http.StatusRequestEntityTooLarge, "the body is over %d bytes; tools take paths, not the contents of files", maxBodyBytes)
		} else if err != nil {
			refuse(w, http.StatusRequestTimeout, "the body did not arrive whole within %v; send it again", readLimit)
		} else {
			_ = control.SetReadDeadline(time.Time{})
			h.admit(httpAnswers{w}, r, body)
		}
	}
}

// allows reports whether authority is an allowed host. If it names no port, it may mean any of usualPorts.
func (h *httpHandler) allows(authority string, usualPorts ...string) bool {
	asked, ok := parseHost(authority)
	return ok && slices.ContainsFunc(h.Hosts, func(host Host) bool {
		return host.name == asked.name && (host.port == "" || host.port == asked.port || asked.port == "" && slices.Contains(usualPorts, host.port))
	})
}

func (h *httpHandler) foreign(origin string) bool {
	scheme, authority, _ := strings.Cut(origin, "://")
	port, web := map[string]string{"http": "80", "https": "443"}[scheme]
	return !web || !h.allows(authority, port)
}

// authorized compares digests, so that the time taken reveals neither the token nor its length.
func (h *httpHandler) authorized(header string) bool {
	scheme, token, _ := strings.Cut(header, " ")
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(h.Token))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// admit ties a request to its session, if it has or opens one, and passes it on.
func (h *httpHandler) admit(w http.ResponseWriter, r *http.Request, body []byte) {
	var message struct{ Method protocol.MCPMethod }
	_ = json.Unmarshal(body, &message)
	r.Body = io.NopCloser(bytes.NewReader(body))
	id := r.Header.Get(server.HeaderKeySessionID)
	switch stateless := protocol.IsModernProtocol(r.Header.Get(protocol.HeaderProtocolVersion)); {
	case stateless && message.Method == protocol.MethodNotificationCancelled:
		// Such a client cancels by closing its request. mcp-go would cancel any client's call with the same id.
		w.WriteHeader(http.StatusAccepted)
		return
	case stateless:
		h.transport.ServeHTTP(w, r)
		return
	case message.Method == protocol.MethodInitialize:
		if id = h.sessions.open(); id == "" {
			w.Header().Set("Retry-After", "60")
			refuse(w, http.StatusTooManyRequests, "the server has its %d sessions; end one by DELETE, wait for one to idle out, or raise --max-sessions", h.MaxSessions)
			return
		}
		r.Header.Set(server.HeaderKeySessionID, id)
		defer func() {
			if w.Header().Get(server.HeaderKeySessionID) == "" {
				h.forget(id)
			}
		}()
	case id == "":
		refuse(w, http.StatusBadRequest, "%.40s needs a session; send initialize, and then its %s with each request", cmp.Or(string(message.Method), "this request"), server.HeaderKeySessionID)
		return
	}
	ctx, leave := h.sessions.use(r.Context(), id)
	if ctx == nil {
		refuse(w, http.StatusNotFound, "the session is unknown or has ended; send initialize again")
		return
	}
	defer leave()
	h.transport.ServeHTTP(w, r.WithContext(ctx))
}

// forget ends a session as its client would, which is the only way to have mcp-go drop what it holds.
func (h *httpHandler) forget(id string) {
	request, _ := http.NewRequest(http.MethodDelete, Endpoint, nil)
	request.Header.Set(server.HeaderKeySessionID, id)
	h.transport.ServeHTTP(noResponse{}, request)
}

type noResponse struct{}

func (noResponse) Header() http.Header         { return http.Header{} }
func (noResponse) Write(p []byte) (int, error) { return len(p), nil }
func (noResponse) WriteHeader(int)             {}

func refuse(w http.ResponseWriter, status int, format string, args ...any) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(protocol.NewJSONRPCError(protocol.NewRequestId(nil), protocol.INVALID_REQUEST, fmt.Sprintf(format, args...), nil))
}
