package upstream

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

// PrivateAddressError is the refusal to connect to an address that is not public.
type PrivateAddressError struct {
	Host    string
	Address netip.Addr
}

func (e *PrivateAddressError) Error() string {
	if !e.Address.IsValid() {
		return fmt.Sprintf("refused to ask the proxy for the private name %s, and kept nothing", e.Host)
	}
	where := e.Address.String()
	if e.Host != where {
		where = fmt.Sprintf("%s (%s)", e.Address, e.Host)
	}
	return fmt.Sprintf("refused to connect to the private address %s, and kept nothing", where)
}

var privateRanges = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "fec0::/10", "64:ff9b:1::/48")

// An IPv6 address in one of these ranges carries an IPv4 address at the given byte.
var carriers = []struct {
	netip.Prefix
	at   int
	mask byte
}{
	{netip.MustParsePrefix("::/96"), 12, 0},
	{netip.MustParsePrefix("::ffff:0:0:0/96"), 12, 0},
	{netip.MustParsePrefix("64:ff9b::/96"), 12, 0},
	{netip.MustParsePrefix("2002::/16"), 2, 0},
	{netip.MustParsePrefix("2001::/32"), 12, 0xff},
}

func prefixes(texts ...string) []netip.Prefix {
	all := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		all[i] = netip.MustParsePrefix(text)
	}
	return all
}

// IsPrivate reports whether an address, under any of its spellings, is not on the public internet.
func IsPrivate(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	if !address.IsGlobalUnicast() || address.IsPrivate() {
		return true
	}
	for _, prefix := range privateRanges {
		if prefix.Contains(address) {
			return true
		}
	}
	for _, carrier := range carriers {
		if carrier.Contains(address) {
			bytes := address.As16()
			var inner [4]byte
			for i := range inner {
				inner[i] = bytes[carrier.at+i] ^ carrier.mask
			}
			return IsPrivate(netip.AddrFrom4(inner))
		}
	}
	return false
}

// Hosts say which hosts may be contacted. A rule is a host, a host:port, or *.domain for its subdomains.
type Hosts struct{ Only, Block []string }

// Blocks reports whether requests to u must fail without being looked up.
func (h Hosts) Blocks(u *url.URL) bool {
	return matchesAny(h.Block, u) || len(h.Only) > 0 && !matchesAny(h.Only, u)
}

func matchesAny(rules []string, u *url.URL) bool {
	host, port := canonicalHost(u.Hostname()), cmp.Or(u.Port(), defaultPorts[u.Scheme])
	for _, rule := range rules {
		if name, rulePort, err := net.SplitHostPort(rule); err == nil {
			if rulePort != port {
				continue
			}
			rule = name
		}
		if domain, wild := strings.CutPrefix(rule, "*."); wild && strings.HasSuffix(host, "."+canonicalHost(domain)) || host == canonicalHost(rule) {
			return true
		}
	}
	return false
}

func canonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(strings.Trim(host, "[]")), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().String()
	}
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}
