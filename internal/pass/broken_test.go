package pass_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/testsite"
	"github.com/clonegate/clonegate/internal/traffic"
)

func TestStalledBodyIsUnanswered(t *testing.T) {
	outcomeWith := func(headers ...archive.Header) string {
		result := pass.Result{Traffic: []traffic.Record{{Entry: archive.Entry{Outcome: archive.LeftOpen, Resource: "fetch", Headers: headers}}}}
		return result.Termination(archive.Budgets{}).Outcome
	}
	g := NewWithT(t)
	g.Expect(outcomeWith(archive.Header{Name: "Content-Length", Value: "9"})).To(Equal(archive.Incomplete))
	g.Expect(outcomeWith()).To(Equal(archive.Complete), "a stream is meant to stay open")
}

func TestCrashedPageIsNotHandedOn(t *testing.T) {
	g := NewWithT(t)
	ctx, closeBrowser := chromium.Share(t.Context())
	defer closeBrowser()
	address, err := settings.ParseURL(testsite.Serve(t, testsite.Config{Files: map[string]string{"/": testsite.Page("", "")}}).URL)
	g.Expect(err).NotTo(HaveOccurred())
	setup, err := pass.NewSetup(settings.Driving{AllowPrivateNetwork: true}, nil)
	g.Expect(err).NotTo(HaveOccurred())
	_, err = pass.Run(ctx, pass.Spec{
		Source: pass.Source{URL: address}, Setup: setup, Journey: drive.NewJourney(), Plan: pass.NewTour(setup).First,
		After: func(ctx context.Context, page *drive.Page, _ archive.Action, _ evidence.Checkpoint) error {
			_ = page.Session().Crash().Err(ctx)
			return nil
		},
		Then: func(context.Context, *drive.Page) error { return nil },
	})
	g.Expect(err).To(MatchError(ContainSubstring("the page crashed; it may have run out of memory")))
}

func gzipped(content []byte, times int) []byte {
	for range times {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write(content)
		_ = writer.Close()
		content = packed.Bytes()
	}
	return content
}

func TestCompressionIsBounded(t *testing.T) {
	terminationOf := func(t *testing.T, content []byte, layers int) archive.Termination {
		packed := gzipped(content, layers)
		site := testsite.Serve(t, testsite.Config{Files: map[string]string{"/": testsite.Page("", "get('/packed')")},
			Handlers: map[string]http.HandlerFunc{"/packed": func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Encoding", strings.Repeat("gzip,", layers-1)+"gzip")
				_, _ = w.Write(packed)
			}}})
		result, err := capture.Page(t.Context(), site.URL, filepath.Join(t.TempDir(), "a"),
			capture.Options{AllowPrivateNetwork: true, Budgets: archive.Budgets{Bytes: 1 << 20, WallMs: 600_000}})
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		return result.Termination
	}
	t.Run("in bytes", func(t *testing.T) {
		NewWithT(t).Expect(terminationOf(t, make([]byte, 32<<20), 2)).To(And(HaveField("Reason", "budget-bytes"), HaveField("Spent.Bytes", BeNumerically("<", 2<<20))))
	})
	t.Run("in layers", func(t *testing.T) {
		NewWithT(t).Expect(terminationOf(t, []byte("text"), 11).Failed).To(ConsistOf(HaveSuffix("/packed")))
	})
}
