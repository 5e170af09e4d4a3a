// Package upstream is the only way out to the network, and applies the address rules as it dials.
package upstream

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/textfile"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

const (
	connectLimit = 7 * time.Second
	maxCAFile    = 16 << 20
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
	rules           Rules
	direct, proxied *http.Transport
	proxyFor        func(*url.URL) (*url.URL, error)
	lookUp          func(ctx context.Context, network, host string) ([]netip.Addr, error)
	connect         func(ctx context.Context, network, address string) (net.Conn, error)
}

// New makes a client. Close it to drop its connections.
func New(rules Rules) (*Client, error) {
	roots, err := loadRoots(rules.CAFile)
	if err != nil {
		return nil, err
	}
	c := &Client{
		rules:    rules,
		proxyFor: httpproxy.FromEnvironment().ProxyFunc(),
		lookUp:   net.DefaultResolver.LookupNetIP,
		connect:  (&net.Dialer{Timeout: connectLimit}).DialContext,
	}
	transport := func() *http.Transport {
		return &http.Transport{
			TLSClientConfig: &tls.Config{RootCAs: roots}, TLSHandshakeTimeout: connectLimit,
			DisableCompression: true, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16,
		}
	}
	c.direct, c.proxied = transport(), transport()
	c.direct.DialContext = c.dialChecked
	c.proxied.Proxy = func(r *http.Request) (*url.URL, error) { return c.proxyFor(r.URL) }
	// This transport dials the user's own proxy and nothing else, so that address is exempt.
	c.proxied.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		return c.connect(ctx, network, address)
	}
	return c, nil
}

func loadRoots(caFile string) (*x509.CertPool, error) {
	if caFile == "" {
		return nil, nil
	}
	pem, err := readCAFile(caFile)
	if err != nil {
		return nil, wording.Errorf("cannot read %v: %w", settings.CAFile, err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(textfile.Decode(pem)) {
		return nil, wording.Errorf("%v holds no PEM certificate; convert a DER file with `openssl x509 -inform der`", settings.CAFile.Is(caFile))
	}
	return roots, nil
}

func readCAFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	pem, err := io.ReadAll(io.LimitReader(file, maxCAFile+1))
	if len(pem) > maxCAFile {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; check that it is the right file", path, maxCAFile>>20)
	}
	return pem, err
}

// RoundTrip sends one request and follows no redirect.
func (c *Client) RoundTrip(r *http.Request) (*http.Response, error) {
	if c.rules.Hosts.Blocks(r.URL) {
		return nil, ErrBlocked
	}
	via, err := c.proxyFor(r.URL)
	if err != nil {
		return nil, fmt.Errorf("the proxy variables are malformed: %w", err)
	}
	if via == nil {
		return c.direct.RoundTrip(r)
	}
	if !c.rules.AllowPrivate {
		if _, err := c.resolve(r.Context(), r.URL.Hostname()); err != nil {
			return nil, err
		}
	}
	return c.proxied.RoundTrip(r)
}

// Close drops idle connections.
func (c *Client) Close() {
	c.direct.CloseIdleConnections()
	c.proxied.CloseIdleConnections()
}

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
func (c *Client) dialChecked(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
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
		if conn, err = c.connect(ctx, network, net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			return conn, nil
		}
	}
	return nil, err
}
