package testsite

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestTestsite(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "testsite")
}

// recordingT keeps the failure that a site reports.
type recordingT struct {
	T
	failure string
}

func (r *recordingT) Fatalf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func directory(files map[string]string) string {
	dir := GinkgoT().TempDir()
	for name, content := range files {
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)).To(Succeed())
	}
	return dir
}

var _ = Describe("A test site", func() {
	It("looks in its handlers, then its files, then its directory", func() {
		site := Serve(GinkgoT(), Config{
			Handlers: map[string]http.HandlerFunc{"/a.js": Reply(201, "text/plain", "handler"), "/old": Redirect(302, "/b.css")},
			Files:    map[string]string{"/a.js": "file", "/b.css": "file", "/about": Page("<p>about</p>", "add(1)")},
			Dir:      directory(map[string]string{"b.css": "directory", "index.html": "index"}),
			Header:   http.Header{"x-frame-options": {"DENY"}},
		})
		get := site.Client().Get
		Expect(get(site.URL + "/a.js")).To(And(HaveHTTPStatus(201), HaveHTTPBody("handler")))
		Expect(get(site.URL + "/old")).To(And(HaveHTTPBody("file"), HaveHTTPHeaderWithValue("Content-Type", HavePrefix("text/css"))))
		Expect(get(site.URL + "/about")).To(And(HaveHTTPBody(ContainSubstring("<script>add(1)")), HaveHTTPHeaderWithValue("Content-Type", HavePrefix("text/html"))))
		Expect(get(site.URL)).To(And(HaveHTTPBody("index"), HaveHTTPHeaderWithValue("X-Frame-Options", "DENY")))
		Expect(get(site.URL + "/absent")).To(HaveHTTPStatus(404))
	})

	It("serves ranges", func() {
		site := Serve(GinkgoT(), Config{Files: map[string]string{"/v.webm": "0123456789"}})
		request, err := http.NewRequest("GET", site.URL+"/v.webm", nil)
		Expect(err).NotTo(HaveOccurred())
		request.Header.Set("Range", "bytes=2-4")
		Expect(site.Client().Do(request)).To(And(HaveHTTPStatus(206), HaveHTTPBody("234")))
	})

	It("switches its edits on and off, and leaves binary files alone", func() {
		site := Serve(GinkgoT(), Config{
			Files: map[string]string{"/": "red red"},
			Dir:   directory(map[string]string{"a.css": "red 1px", "a.png": "red"}),
			Edits: []Edit{{"red", "blue"}, {"1px", "2px"}},
		})
		get := site.Client().Get
		site.SetEdited(true)
		Expect(get(site.URL)).To(HaveHTTPBody("blue blue"))
		Expect(get(site.URL + "/a.css")).To(HaveHTTPBody("blue 2px"))
		Expect(get(site.URL + "/a.png")).To(HaveHTTPBody("red"))
		site.SetEdited(false)
		Expect(get(site.URL)).To(HaveHTTPBody("red red"))
	})

	It("fails the test when an edit matches nothing", func() {
		t := &recordingT{T: GinkgoT()}
		Serve(t, Config{Files: map[string]string{"/": "red"}, Edits: []Edit{{"green", "blue"}}}).SetEdited(true)
		Expect(t.failure).To(Equal(`testsite: the edit of "green" matches nothing in the site`))
	})

	It("logs a request and still hands its whole body to the handler", func() {
		site := Serve(GinkgoT(), Config{Handlers: map[string]http.HandlerFunc{"/size": func(w http.ResponseWriter, r *http.Request) {
			size, _ := io.Copy(io.Discard, r.Body)
			fmt.Fprint(w, size)
		}}})
		body := strings.NewReader(strings.Repeat("x", loggedBodyLimit+1))
		Expect(site.Client().Post(site.URL+"/size?a=1", "text/plain", body)).To(HaveHTTPBody(fmt.Sprint(loggedBodyLimit + 1)))
		Expect(site.Paths()).To(Equal([]string{"/size"}))
		Expect(site.Requests()[0]).To(And(HaveField("Method", "POST"), HaveField("Query", "a=1"), HaveField("Body", HaveLen(loggedBodyLimit))))
	})

	It("drops open connections when it goes offline, and counts new ones", func() {
		site := Serve(GinkgoT(), Config{Files: map[string]string{"/": "up"}, Handlers: map[string]http.HandlerFunc{"/poll": Hang}})
		polled := make(chan error)
		go func() {
			_, err := site.Client().Get(site.URL + "/poll")
			polled <- err
		}()
		Eventually(site.Paths).WithTimeout(time.Minute).Should(HaveLen(1))
		site.SetOffline(true)
		Expect(<-polled).To(HaveOccurred())
		Expect(site.OfflineContacts()).To(BeZero())

		Expect(site.Client().Get(site.URL)).Error().To(HaveOccurred())
		Expect(site.OfflineContacts()).To(Equal(1))
		site.SetOffline(false)
		Expect(site.Client().Get(site.URL)).To(HaveHTTPBody("up"))
	})

	It("speaks HTTP/2 under an authority of its own", func() {
		config := Config{Files: map[string]string{"/": "secure"}, HTTPS: true}
		site, other := Serve(GinkgoT(), config), Serve(GinkgoT(), config)
		authority, err := os.ReadFile(site.CAFile)
		Expect(err).NotTo(HaveOccurred())
		roots := x509.NewCertPool()
		Expect(roots.AppendCertsFromPEM(authority)).To(BeTrue())
		client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
		Expect(client.Get(site.URL)).To(And(HaveHTTPBody("secure"), HaveField("Proto", "HTTP/2.0")))
		Expect(client.Get(other.URL)).Error().To(MatchError(ContainSubstring("unknown authority")))
		Expect(other.Client().Get(other.URL)).To(HaveHTTPBody("secure"))
	})

	It("draws delays from the whole of its range and no further", func() {
		random, seen := rand.New(rand.NewPCG(1, 0)), map[time.Duration]bool{}
		for range 100 {
			seen[Latency{Min: 2, Max: 4}.draw(random)] = true
		}
		Expect(seen).To(Equal(map[time.Duration]bool{2: true, 3: true, 4: true}))
		Expect(Latency{Min: 7}.draw(random)).To(BeEquivalentTo(7))
	})
})
