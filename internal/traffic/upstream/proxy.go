package upstream

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/proxy"

	"github.com/clonegate/clonegate/internal/traffic/httpread"
)

// lookUpLimit is short because behind a proxy a firewall often drops queries for outside names.
const lookUpLimit = 2 * time.Second

// localName matches the names that are reserved for a machine's own network, and those without a dot.
var localName = regexp.MustCompile(`^[^.]*$|\.(localhost|local|internal|home\.arpa)$`)

// ProxyError is a failure of the user's own proxy, which is not the site's fault.
type ProxyError struct {
	// Unusable is false if the proxy works, and only declined or could not reach this host.
	Unusable bool
	text     string
}

func (e *ProxyError) Error() string { return e.text }

func unusable(via *url.URL, err error) error {
	return &ProxyError{true, fmt.Sprintf("cannot use the proxy %s (%v); check HTTPS_PROXY and HTTP_PROXY, or put the host in NO_PROXY", via.Host, err)}
}

func refusedBy(via, target *url.URL, answer *http.Response) error {
	status := fmt.Sprint(answer.StatusCode, " ", http.StatusText(answer.StatusCode))
	asked := strings.Join(answer.Header.Values("Proxy-Authenticate"), " ")
	advice := "put its user and password in HTTPS_PROXY and HTTP_PROXY, as in http://USER:PASSWORD@" + via.Host
	switch {
	case answer.StatusCode != http.StatusProxyAuthRequired:
		return &ProxyError{false, fmt.Sprintf("the proxy %s answered %s when it was asked to connect to %s", via.Host, status, hostPort(target))}
	case asked != "" && !strings.Contains(strings.ToLower(asked), "basic"):
		advice = fmt.Sprintf("it asks for %.20s, and only Basic is supported, so put a local proxy that signs in for you in front of it", strings.Fields(asked)[0])
	case via.User != nil:
		advice = "it did not accept the user and password in HTTPS_PROXY or HTTP_PROXY"
	}
	return &ProxyError{true, fmt.Sprintf("the proxy %s answered %s, and the site was not reached; %s", via.Host, status, advice)}
}

// route returns the proxy for target, or nil. As in Chromium, ws:// takes the one for https first.
func (c *Client) route(ctx context.Context, target *url.URL, socket bool) (via *url.URL, err error) {
	if socket {
		via, err = c.proxyFor(&url.URL{Scheme: "https", Host: hostPort(target)})
	}
	if via == nil && err == nil {
		via, err = c.proxyFor(target)
	}
	switch {
	case err != nil:
		return nil, &ProxyError{true, "HTTPS_PROXY or HTTP_PROXY is not a URL; write it like http://proxy.example.com:3128"}
	case via != nil && !c.rules.AllowPrivate:
		return via, c.checkBehindProxy(ctx, target.Hostname())
	}
	return via, nil
}

// checkBehindProxy leaves a name that has no address here to the proxy, unless the name itself is a local one.
func (c *Client) checkBehindProxy(ctx context.Context, host string) error {
	if _, known := c.unresolved.Load(host); known {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, lookUpLimit)
	defer cancel()
	_, err := c.resolve(limited, host)
	switch {
	case err == nil, errors.As(err, new(*PrivateAddressError)), ctx.Err() != nil:
		return err
	case localName.MatchString(canonicalHost(host)):
		return &PrivateAddressError{Host: host}
	}
	c.unresolved.Store(host, true)
	return nil
}

func isSOCKS(via *url.URL) bool { return strings.HasPrefix(via.Scheme, "socks5") }

// dial opens a stream of bytes to target, under the rules.
func (c *Client) dial(ctx context.Context, target *url.URL) (net.Conn, error) {
	via, err := c.route(ctx, target, false)
	if err != nil {
		return nil, err
	}
	return c.dialVia(ctx, via, target)
}

func (c *Client) dialVia(ctx context.Context, via, target *url.URL) (net.Conn, error) {
	if via == nil {
		return c.dialChecked(ctx, target)
	}
	raw, err := c.dialProxy(ctx, via)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	defer context.AfterFunc(limited, func() { raw.Close() })()
	opened, err := openTunnel(raw, via, target)
	if err != nil {
		raw.Close()
	}
	if err != nil && !errors.As(err, new(*ProxyError)) {
		err = &ProxyError{false, fmt.Sprintf("the proxy %s did not connect to %s (%v)", via.Host, hostPort(target), cmp.Or(limited.Err(), err))}
	}
	return opened, err
}

// dialProxy is exempt from the address rules, since the user named the proxy.
func (c *Client) dialProxy(ctx context.Context, via *url.URL) (net.Conn, error) {
	raw, err := c.connect(ctx, "tcp", hostPort(via))
	if err == nil && via.Scheme == "https" {
		raw, err = c.secure(ctx, raw, via)
	}
	if err != nil && ctx.Err() == nil {
		return nil, unusable(via, err)
	}
	return raw, err
}

// dialled is a dialer whose one connection is open already.
type dialled struct{ net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.Conn, nil }

func openTunnel(raw net.Conn, via, target *url.URL) (net.Conn, error) {
	if isSOCKS(via) {
		socks, err := proxy.FromURL(via, dialled{raw})
		if err != nil {
			return nil, err
		}
		return socks.Dial("tcp", hostPort(target))
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: hostPort(target)}, Host: hostPort(target), Header: http.Header{}}
	authorize(request.Header, via)
	if err := request.Write(raw); err != nil {
		return nil, err
	}
	tunnel := newConn(target, raw, nil)
	answer, err := httpread.FinalHead(tunnel.reader, false)
	if err != nil {
		return nil, err
	}
	if answer.StatusCode != http.StatusOK {
		return nil, refusedBy(via, target, answer)
	}
	return tunnel, nil
}

func authorize(header http.Header, via *url.URL) {
	if via.User != nil {
		password, _ := via.User.Password()
		header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}
}
