package traffic

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/redact"
)

func TestProxy(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "proxy")
}

const origin = "http://site.test"

var salted = redact.Rules{Salt: "salt"}

type recorded struct{ method, path, sent, body string }

// replayOf starts a proxy on an archive of the given exchanges.
func replayOf(exchanges ...recorded) *Proxy {
	GinkgoHelper()
	store, err := archive.Stage(filepath.Join(GinkgoT().TempDir(), "archive"))
	Expect(err).NotTo(HaveOccurred())
	source := &live{config: LiveConfig{Store: func() (*archive.Writer, error) { return store, nil }}}
	var entries []archive.Entry
	for _, x := range exchanges {
		entry := archive.Entry{Method: x.method, URL: origin + x.path, Outcome: archive.Answered, Status: http.StatusOK}
		entry.RequestDigest, _ = salted.BodyDigest("", strings.NewReader(x.sent))
		entry.Body, err = source.store([]byte(x.body))
		Expect(err).NotTo(HaveOccurred())
		entries = append(entries, entry)
	}
	a, err := store.Publish(archive.Records{
		URL: origin + "/", Normalization: archive.Normalization{Salt: salted.Salt}, Termination: archive.Termination{Outcome: archive.Complete},
	}, entries)
	Expect(err).NotTo(HaveOccurred())
	p, err := Start(Config{Stored: &StoredConfig{Archive: a}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(p.Close)
	return p
}

func ask(p *Proxy, password, method, path, body string) (string, error) {
	via := &url.URL{Scheme: "http", Host: p.listener.Addr().String(), User: url.UserPassword(User, password)}
	request, _ := http.NewRequestWithContext(context.Background(), method, origin+path, strings.NewReader(body))
	response, err := (&http.Transport{Proxy: http.ProxyURL(via), DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.Status[:4] + string(text), err
}

var _ = Describe("Replay", func() {
	It("answers in recorded order, and then repeats the last", func() {
		p := replayOf(recorded{"GET", "/n", "", "1"}, recorded{"GET", "/n", "", "2"})
		for _, want := range []string{"200 1", "200 2", "200 2"} {
			Expect(ask(p, p.Password, "GET", "/n", "")).To(Equal(want))
		}
	})
	It("tells requests apart by body", func() {
		p := replayOf(recorded{"PUT", "/e", "a", "A"}, recorded{"PUT", "/e", "b", "B"})
		Expect(ask(p, p.Password, "PUT", "/e", "b")).To(Equal("200 B"))
		Expect(ask(p, p.Password, "PUT", "/e", "c")).Error().To(HaveOccurred())
	})
	It("aborts a miss, and names the key that would mend it", func() {
		p := replayOf(recorded{"GET", "/d?cb=1", "", "data"})
		Expect(ask(p, p.Password, "GET", "/d?cb=2", "")).Error().To(HaveOccurred())
		p.Close()
		Expect(p.Traffic()[0].Miss.Err()).To(MatchError(HaveSuffix("/d?cb=1; capture again with volatileQueryKeys: cb")))
	})
	It("serves nobody without its password", func() {
		Expect(ask(replayOf(recorded{"GET", "/", "", "page"}), "other", "GET", "/", "")).To(Equal("407 "))
	})
})

var _ = It("Unservable counts a request only if no try of it got a response", func() {
	Expect(Unservable(&archive.Archive{Entries: []archive.Entry{
		{URL: origin + "/retried", Outcome: archive.Answered}, {URL: origin + "/retried", Outcome: archive.Cut},
		{URL: origin + "/lost", Outcome: archive.Bodyless}, {URL: origin + "/map", Outcome: archive.Failed, Resource: SourceMapResource},
	}})).To(Equal(1))
})
