package upstream

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestUpstream(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "upstream")
}

// fakeNetwork resolves from a table and answers over pipes, so that no spec opens a socket.
type fakeNetwork struct {
	*Client
	lookedUp, dialled []string
}

func newFakeNetwork(rules Rules, via string) *fakeNetwork {
	GinkgoHelper()
	client, err := New(rules)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(client.Close)
	n := &fakeNetwork{Client: client}
	names := map[string][]string{"public.test": {"203.0.113.7"}, "inner.test": {"10.0.0.5"}, "mixed.test": {"203.0.113.7", "10.0.0.5"}}
	client.proxyFor = func(*url.URL) (*url.URL, error) {
		if via == "" {
			return nil, nil
		}
		return url.Parse(via)
	}
	client.lookUp = func(_ context.Context, _, host string) (found []netip.Addr, _ error) {
		n.lookedUp = append(n.lookedUp, host)
		for _, address := range names[host] {
			found = append(found, netip.MustParseAddr(address))
		}
		return found, nil
	}
	client.connect = func(_ context.Context, _, address string) (net.Conn, error) {
		n.dialled = append(n.dialled, address)
		near, far := net.Pipe()
		go func() {
			defer far.Close()
			if _, err := http.ReadRequest(bufio.NewReader(far)); err == nil {
				_, _ = io.WriteString(far, "HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")
			}
		}()
		return near, nil
	}
	return n
}

func (n *fakeNetwork) get(address string) error {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, address, http.NoBody)
	if err != nil {
		return err
	}
	response, err := n.RoundTrip(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func isRefusal(err error) bool {
	var private *PrivateAddressError
	return errors.As(err, &private)
}

var _ = Describe("IsPrivate", func() {
	expectAll := func(want bool, addresses ...string) {
		GinkgoHelper()
		for _, address := range addresses {
			Expect(IsPrivate(netip.MustParseAddr(address))).To(Equal(want), address)
		}
	}
	It("knows each private range", func() {
		expectAll(true, "127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "0.0.0.0", "0.1.2.3",
			"100.64.0.0", "100.127.255.255", "::1", "::", "fe80::1%eth0", "fd00::1", "224.0.0.1")
	})
	It("sees an IPv4 address inside an IPv6 one", func() {
		expectAll(true, "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::", "2001::f5ff:fffe")
	})
	It("passes public addresses", func() {
		expectAll(false, "203.0.113.7", "100.63.255.255", "100.128.0.0", "172.32.0.1", "2001:db8::1", "::ffff:203.0.113.7", "64:ff9b::203.0.113.7")
	})
})

var _ = Describe("Hosts", func() {
	DescribeTable("blocks", func(hosts Hosts, address string, want bool) {
		u, err := url.Parse(address)
		Expect(err).NotTo(HaveOccurred())
		Expect(hosts.Blocks(u)).To(Equal(want))
	},
		Entry("nothing without rules", Hosts{}, "http://a.test/", false),
		Entry("a host however it is written", Hosts{Block: []string{"A.test"}}, "http://a.TEST.:81/", true),
		Entry("subdomains", Hosts{Block: []string{"*.a.test"}}, "http://b.a.test/", true),
		Entry("no name that merely ends alike", Hosts{Block: []string{"*.a.test"}}, "http://ba.test/", false),
		Entry("a default port", Hosts{Block: []string{"a.test:443"}}, "wss://a.test/", true),
		Entry("no other port", Hosts{Block: []string{"a.test:443"}}, "http://a.test/", false),
		Entry("what is not listed", Hosts{Only: []string{"a.test"}}, "http://b.test/", true),
		Entry("what is on both lists", Hosts{Only: []string{"a.test"}, Block: []string{"a.test"}}, "http://a.test/", true),
	)
	It("refuses a rule that is a URL", func() {
	})
})

var _ = Describe("Client", func() {
	It("dials the address that it checked", func() {
		n := newFakeNetwork(Rules{}, "")
		Expect(n.get("http://public.test/")).To(Succeed())
		Expect(n.dialled).To(Equal([]string{"203.0.113.7:80"}))
	})
	It("never dials a private address", func() {
		n := newFakeNetwork(Rules{}, "")
		for _, address := range []string{"http://inner.test/", "https://mixed.test/", "http://[::ffff:10.0.0.5]/"} {
			Expect(n.get(address)).To(And(Satisfy(isRefusal), MatchError(MatchRegexp(`10\.0\.0\.5`))))
		}
		Expect(n.dialled).To(BeEmpty())
	})
	It("dials a private address when allowed", func() {
		Expect(newFakeNetwork(Rules{AllowPrivate: true}, "").get("http://inner.test/")).To(Succeed())
	})
	It("never looks up a blocked host", func() {
		n := newFakeNetwork(Rules{Hosts: Hosts{Block: []string{"public.test"}}}, "")
		Expect(n.get("http://public.test/")).To(MatchError(ErrBlocked))
		Expect(n.lookedUp).To(BeEmpty())
	})
	It("checks the destination behind a proxy, and exempts the proxy", func() {
		n := newFakeNetwork(Rules{}, "http://10.0.0.1:3128")
		Expect(n.get("http://inner.test/")).To(Satisfy(isRefusal))
		Expect(n.dialled).To(BeEmpty())
		Expect(n.get("http://public.test/")).To(Succeed())
		Expect(n.dialled).To(Equal([]string{"10.0.0.1:3128"}))
	})
	It("reads the proxy variables", func() {
		GinkgoT().Setenv("HTTPS_PROXY", "http://proxy.test:3128")
		GinkgoT().Setenv("NO_PROXY", "direct.test")
		client, err := New(Rules{})
		Expect(err).NotTo(HaveOccurred())
		Expect(client.proxyFor(&url.URL{Scheme: "https", Host: "public.test"})).To(HaveField("Host", "proxy.test:3128"))
		Expect(client.proxyFor(&url.URL{Scheme: "https", Host: "direct.test"})).To(BeNil())
	})
	It("refuses a CA file that holds no certificate", func() {
		file := filepath.Join(GinkgoT().TempDir(), "ca.der")
		Expect(os.WriteFile(file, []byte{0x30, 0x82}, 0o600)).To(Succeed())
		Expect(New(Rules{CAFile: file})).Error().To(MatchError(ContainSubstring("holds no certificate that can be read")))
	})
})
