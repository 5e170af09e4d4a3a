package upstream

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

type issued struct {
	*x509.Certificate
	key *ecdsa.PrivateKey
}

// issue makes an authority, or with a name that has a dot a server's certificate. The zero parent signs it with itself.
func issue(name string, parent issued, issuerAt ...string) issued {
	GinkgoHelper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Expect(err).NotTo(HaveOccurred())
	template := &x509.Certificate{
		SerialNumber: big.NewInt(0x7f7f7f7f), Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(time.Hour),
		IsCA: !strings.Contains(name, "."), BasicConstraintsValid: true, IssuingCertificateURL: issuerAt,
	}
	if !template.IsCA {
		template.DNSNames = []string{name}
	}
	if parent.key == nil {
		parent = issued{template, key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent.Certificate, &key.PublicKey, parent.key)
	Expect(err).NotTo(HaveOccurred())
	certificate, err := x509.ParseCertificate(der)
	Expect(err).NotTo(HaveOccurred())
	return issued{certificate, key}
}

func caFile(der []byte) string {
	file := filepath.Join(GinkgoT().TempDir(), "ca.pem")
	Expect(os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600)).To(Succeed())
	return file
}

func serve(handle http.HandlerFunc, leaf ...issued) *httptest.Server {
	server := httptest.NewUnstartedServer(handle)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	DeferCleanup(server.Close)
	if leaf == nil {
		server.Start()
		return server
	}
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{leaf[0].Raw}, PrivateKey: leaf[0].key}}}
	server.StartTLS()
	return server
}

func hello(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") }

// company is a network in which no name resolves, and whose proxy knows the specs' servers by name.
type company struct {
	*Client
	mu    sync.Mutex
	asked []string
}

func newCompany(rules Rules, login string, hosts map[string]*httptest.Server) *company {
	GinkgoHelper()
	c := &company{}
	proxy := serve(func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		c.asked = append(c.asked, r.Method+" "+r.RequestURI)
		c.mu.Unlock()
		name, _, _ := strings.Cut(r.Host, ":")
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic bWU6cHc=":
			w.Header().Set("Proxy-Authenticate", "Basic")
			w.WriteHeader(http.StatusProxyAuthRequired)
		case hosts[name] == nil:
			w.WriteHeader(http.StatusForbidden)
		case r.Method != http.MethodConnect:
			hosts[name].Config.Handler.ServeHTTP(w, r)
		default:
			server, _ := net.Dial("tcp", hosts[name].Listener.Addr().String())
			client, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(client, "HTTP/1.0 200 Connection established\r\n\r\n")
			go func() { _, _ = io.Copy(server, client); server.Close() }()
			_, _ = io.Copy(client, server)
			client.Close()
		}
	})
	for _, name := range []string{"HTTPS_PROXY", "HTTP_PROXY"} {
		GinkgoT().Setenv(name, "http://"+login+proxy.Listener.Addr().String())
	}
	var err error
	c.Client, err = New(rules)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(c.Close)
	c.lookUp = func(context.Context, string, string) ([]netip.Addr, error) {
		return nil, &net.DNSError{IsNotFound: true}
	}
	return c
}

func text(c *Client, method, address string) (string, error) {
	request, _ := http.NewRequestWithContext(context.Background(), method, address, http.NoBody)
	response, err := c.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return string(content), err
}

var _ = Describe("Behind a company's proxy", func() {
	var root issued
	var rules Rules
	BeforeEach(func() {
		root = issue("Root", issued{})
		rules = Rules{CAFile: caFile(root.Raw)}
	})

	It("reaches a name that only the proxy can resolve", func() {
		c := newCompany(rules, "me:pw@", map[string]*httptest.Server{"shop.test": serve(hello, issue("shop.test", root)), "plain.test": serve(hello)})
		Expect(text(c.Client, "GET", "https://shop.test/")).To(Equal("hello"))
		Expect(text(c.Client, "GET", "http://plain.test/a?b")).To(Equal("hello"))
		Expect(c.asked).To(Equal([]string{"CONNECT shop.test:443", "GET http://plain.test/a?b"}))
	})

	It("keeps a local name from the proxy", func() {
		c := newCompany(rules, "me:pw@", nil)
		for _, address := range []string{"http://wiki/", "https://db.internal/"} {
			Expect(text(c.Client, "GET", address)).Error().To(Satisfy(isRefusal))
		}
		Expect(c.asked).To(BeEmpty())
	})

	It("opens ws:// through CONNECT", func(ctx SpecContext) {
		c := newCompany(rules, "me:pw@", map[string]*httptest.Server{"chat.test": serve(func(w http.ResponseWriter, r *http.Request) {
			conn, _ := websocket.Accept(w, r, nil)
			_ = conn.Write(r.Context(), websocket.MessageText, []byte("hi"))
			_ = conn.CloseNow()
		})})
		conn, _, err := websocket.Dial(ctx, "ws://chat.test/", &websocket.DialOptions{HTTPClient: &http.Client{Transport: c}})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = conn.CloseNow() })
		_, message, err := conn.Read(ctx)
		Expect(string(message), err).To(Equal("hi"))
		Expect(c.asked).To(Equal([]string{"CONNECT chat.test:80"}))
	})

	DescribeTable("blames the proxy", func(login, address, want string, isUnusable bool) {
		_, err := text(newCompany(rules, login, nil).Client, "GET", address)
		blamed, _ := errors.AsType[*ProxyError](err)
		Expect(blamed).To(And(MatchError(ContainSubstring(want)), Not(MatchError(ContainSubstring("s3cret"))), HaveField("Unusable", isUnusable)))
	},
		Entry("for its 407 over http", "", "http://shop.test/", "407 Proxy Authentication Required, and the site was not reached; put its user", true),
		Entry("for its 407 over https", "me:s3cret@", "https://shop.test/", "did not accept the user and password", true),
		Entry("for a host that it refuses", "me:pw@", "https://shop.test/", "403 Forbidden when it was asked to connect to shop.test:443", false),
	)

	Describe("a server that leaves out its intermediate certificate", func() {
		get := func(issuerAt ...string) (string, error) {
			middle := issue("Middle", root)
			return text(newCompany(rules, "me:pw@", map[string]*httptest.Server{
				"shop.test":  serve(hello, issue("shop.test", middle, issuerAt...)),
				"ca.test":    serve(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(middle.Raw) }),
				"other.test": serve(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(issue("Middle", issued{}).Raw) }),
			}).Client, "GET", "https://shop.test/")
		}
		It("is reached if its certificate says where that is", func() { Expect(get("http://ca.test/middle.cer")).To(Equal("hello")) })
		It("is told of truly if not", func() {
			Expect(get()).Error().To(MatchError(ContainSubstring(`"Middle" is not trusted, or is an intermediate that the server does not send`)))
		})
		It("gains no trust by what it has us fetch", func() {
			Expect(get("http://other.test/")).Error().To(MatchError(ContainSubstring("unknown authority")))
		})
	})

	It("refuses a certificate for another name", func() {
		c := newCompany(rules, "me:pw@", map[string]*httptest.Server{"shop.test": serve(hello, issue("else.test", root))})
		Expect(text(c.Client, "GET", "https://shop.test/")).Error().To(MatchError(ContainSubstring("not shop.test")))
	})

	It("takes an authority with a negative serial number under the command's setting, and otherwise names that setting", func() {
		rules.CAFile = caFile([]byte(strings.Replace(string(root.Raw), "\x7f\x7f\x7f\x7f", "\x8f\x7f\x7f\x7f", 1)))
		Expect(New(rules)).Error().To(MatchError(ContainSubstring("GODEBUG=x509negativeserial=1")))
		GinkgoT().Setenv("GODEBUG", "x509negativeserial=1")
		c := newCompany(rules, "me:pw@", map[string]*httptest.Server{"shop.test": serve(hello, issue("shop.test", root))})
		Expect(text(c.Client, "GET", "https://shop.test/")).To(Equal("hello"))
	})
})

var _ = Describe("Connections", func() {
	var client *Client
	BeforeEach(func() {
		client, _ = New(Rules{AllowPrivate: true})
		DeferCleanup(client.Close)
	})

	It("are used again, and a read is repeated if the server had closed one", func() {
		server := serve(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RemoteAddr) })
		first, _ := text(client, "GET", server.URL)
		Expect(text(client, "GET", server.URL)).To(Equal(first))
		server.CloseClientConnections()
		Expect(text(client, "GET", server.URL)).NotTo(Equal(first))
	})

	It("never carry a write twice", func() {
		var posts atomic.Int32
		server := serve(func(_ http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				posts.Add(1)
				panic(http.ErrAbortHandler)
			}
		})
		Expect(text(client, "GET", server.URL)).To(BeEmpty())
		Expect(text(client, "POST", server.URL)).Error().To(MatchError(ContainSubstring("without an answer")))
		Expect(posts.Load()).To(BeEquivalentTo(1))
	})

	It("speak HTTP/2 where the server does", func() {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto) }))
		server.EnableHTTP2 = true
		server.StartTLS()
		DeferCleanup(server.Close)
		client.roots = x509.NewCertPool()
		client.roots.AddCert(server.Certificate())
		Expect(text(client, "GET", server.URL)).To(Equal("HTTP/2.0"))
	})

	It("are relayed to one host alone", func(ctx SpecContext) {
		server, other := serve(hello), serve(hello)
		target, _ := url.Parse(server.URL)
		relay, err := client.Relay(ctx, target)
		Expect(err).NotTo(HaveOccurred())
		granted := func(to *httptest.Server) bool {
			conn, err := net.Dial("tcp", strings.TrimPrefix(relay, "socks5://"))
			Expect(err).NotTo(HaveOccurred())
			defer conn.Close()
			port := to.Listener.Addr().(*net.TCPAddr).Port
			_, _ = conn.Write(append([]byte("\x05\x01\x00\x05\x01\x00\x03\x09127.0.0.1"), byte(port>>8), byte(port)))
			_, err = bufio.NewReader(conn).Peek(12)
			return err == nil
		}
		Expect([]bool{granted(server), granted(other)}).To(Equal([]bool{true, false}))
	})
})
