// Package upstream is the only way out to the network, and applies the address rules as it dials.
package upstream

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	connectLimit = 7 * time.Second
)

// ErrBlocked fails a request to a host that Hosts rule out.
var ErrBlocked = errors.New("the host is blocked by the list of hosts")

// Rules say where requests may go.
type Rules struct {
	Hosts        Hosts
	AllowPrivate bool
	// CAFile holds authorities to trust beside the system's.
	CAFile string
}

// Client sends requests under Rules, and honours the proxy variables.
type Client struct {
	rules    Rules
	roots    *x509.CertPool
	proxyFor func(*url.URL) (*url.URL, error)
	lookUp   func(ctx context.Context, network, host string) ([]netip.Addr, error)
	connect  func(ctx context.Context, network, address string) (net.Conn, error)

	http2 *http.Transport
	idle  idleConns
	// onlyHTTP1 holds the hosts that declined HTTP/2, and unresolved the names that only a proxy may know.
	onlyHTTP1, unresolved sync.Map
	// issuers holds the certificates that were fetched, by address.
	issuers sync.Map
}

// New makes a client. Close it to drop its connections.
func New(rules Rules) (*Client, error) {
	roots, err := loadRoots(rules.CAFile)
	if err != nil {
		return nil, err
	}
	c := &Client{
		rules: rules, roots: roots,
		proxyFor: httpproxy.FromEnvironment().ProxyFunc(),
		lookUp:   net.DefaultResolver.LookupNetIP,
		connect:  (&net.Dialer{Timeout: connectLimit}).DialContext,
	}
	c.http2 = &http.Transport{DialTLSContext: c.dialHTTP2, ForceAttemptHTTP2: true, DisableCompression: true}
	return c, nil
}

// RoundTrip sends one request and follows no redirect. An Opaque in its URL is "//host/path", and is sent as it stands.
func (c *Client) RoundTrip(r *http.Request) (*http.Response, error) {
	if c.rules.Hosts.Blocks(r.URL) {
		return nil, ErrBlocked
	}
	if _, declined := c.onlyHTTP1.Load(hostPort(r.URL)); r.URL.Scheme == "https" && !declined && !isUpgrade(r) {
		if response, err := c.sendHTTP2(r); !errors.Is(err, errHTTP1) {
			return response, err
		}
	}
	return c.sendHTTP1(r)
}

var errHTTP1 = errors.New("the server speaks only HTTP/1")

// dialHTTP2 keeps HTTP/1 from net/http, which refuses much that Chromium reads.
func (c *Client) dialHTTP2(ctx context.Context, _, address string) (net.Conn, error) {
	target := &url.URL{Scheme: "https", Host: strings.TrimSuffix(address, ":443")}
	conn, err := c.dialTLS(ctx, target, "h2", "http/1.1")
	if err != nil {
		return nil, dialError{err}
	}
	if conn.ConnectionState().NegotiatedProtocol == "h2" {
		return conn, nil
	}
	c.onlyHTTP1.Store(address, true)
	c.idle.put(newConn(target, conn, nil))
	return nil, dialError{errHTTP1}
}

// Close drops idle connections.
func (c *Client) Close() {
	c.http2.CloseIdleConnections()
	c.idle.close()
}

func hostPort(u *url.URL) string {
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPorts[u.Scheme]))
}

var defaultPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443", "socks5": "1080", "socks5h": "1080"}

func (c *Client) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	var addresses []netip.Addr
	if literal, err := netip.ParseAddr(host); err == nil {
		addresses = []netip.Addr{literal}
	} else if addresses, err = c.lookUp(ctx, "ip", host); err != nil {
		return nil, err
	}
	for _, address := range addresses {
		if !c.rules.AllowPrivate && IsPrivate(address) {
			return nil, &PrivateAddressError{Host: host, Address: address.Unmap()}
		}
	}
	return addresses, nil
}

// dialChecked connects to the very addresses that it checked, so a name cannot change its answer in between.
func (c *Client) dialChecked(ctx context.Context, u *url.URL) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort(u))
	if err != nil {
		return nil, err
	}
	addresses, err := c.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	err = fmt.Errorf("%s has no address", host)
	for _, address := range addresses {
		var conn net.Conn
		if conn, err = c.connect(ctx, "tcp", net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			return conn, nil
		}
	}
	return nil, err
}
