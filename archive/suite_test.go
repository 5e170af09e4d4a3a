package archive_test

import (
	"io"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

func TestArchive(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "archive")
}

const page = "https://shop.test/"

func newDir() string { return filepath.Join(GinkgoT().TempDir(), "site.archive") }

func stage(dir string) *archive.Writer {
	GinkgoHelper()
	w, err := archive.Stage(dir)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(w.Discard)
	return w
}

func store(w *archive.Writer, content string) archive.Body {
	GinkgoHelper()
	b, err := w.NewBody()
	Expect(err).NotTo(HaveOccurred())
	Expect(io.WriteString(b, content)).To(Equal(len(content)))
	body, err := b.Commit()
	Expect(err).NotTo(HaveOccurred())
	return body
}

func answered(url string, body archive.Body) archive.Entry {
	return archive.Entry{Method: "GET", URL: url, Outcome: archive.Answered, Status: 200, Body: body}
}

func quiet() archive.Records {
	return archive.Records{URL: page, Termination: archive.Termination{Outcome: archive.Complete, Reason: "quiet"}}
}

// published returns an archive of one page.
func published() *archive.Archive {
	GinkgoHelper()
	w := stage(newDir())
	a, err := w.Publish(quiet(), []archive.Entry{answered(page, store(w, "<h1>Shop</h1>\n<p>Open</p>\n"))})
	Expect(err).NotTo(HaveOccurred())
	return a
}

func contentOf(a *archive.Archive, body archive.Body) string {
	GinkgoHelper()
	file, err := a.OpenBody(body)
	Expect(err).NotTo(HaveOccurred())
	defer file.Close()
	content, err := io.ReadAll(file)
	Expect(err).NotTo(HaveOccurred())
	return string(content)
}
