package rebuild_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/gate"
)

var notesFaults = []fault{
	{"app/api/notes/route.js", "text.length > MAX_LENGTH", "text.length >= MAX_LENGTH", "post-api-notes"},
	{"app/api/notes/route.js", "201", "200", "post-api-notes"},
	{"app/api/notes/route.js", "'Give a short text'", "'Give a short text.'", "post-api-notes"},
	{"lib/notes.js", "text.trim()", "text", "post-api-notes"},
	{"lib/notes.js", "note.text.includes(word)", "note.text.startsWith(word)", "get-api-notes"},
	{"app/api/notes/[id]/route.js", "404", "400", "get-api-notes-id"},
	{"app/api/notes/[id]/route.js", "Response.json(note)", "Response.json({ ...note, id: String(note.id) })", "get-api-notes-id"},
	{"app/api/notes/[id]/route.js", "removeNote(note)", "null", "delete-api-notes-id"},
	{"lib/notes.js", "false", "true", "post-api-notes"},
	{"app/page.jsx", "String(MAX_LENGTH)", "'400'", "get-root"},
}

var _ = Describe("the Next.js fixture's package", Ordered, ContinueOnFailure, func() {
	var result *rebuild.Result
	var server faulty
	var asked []byte

	BeforeAll(func(ctx SpecContext) {
		provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked, _ = io.ReadAll(r.Body)
			w.WriteHeader(http.StatusUnauthorized)
		}))
		defer provider.Close()
		GinkgoT().Setenv("GROQ_BASE_URL", provider.URL)
		GinkgoT().Setenv("GROQ_API_KEY", "made-up")
		GinkgoT().Setenv("CLONEGATE_ENABLE_VISION_CLASSIFICATION", "1")
		page := read(filepath.Join(fixtureApps, "next-notes"), "app/page.jsx") + "\nconst apiKey = 'never-leaves-4711';\n"
		app := ingested(ctx, "next-notes", map[string]string{"app/page.jsx": page})
		Expect(os.Symlink(fixtureModules(), filepath.Join(app, "node_modules"))).To(Succeed())
		var err error
		result, err = rebuild.Generate(ctx, app, rebuild.Options{})
		Expect(err).NotTo(HaveOccurred())
		server = startFaulty(ctx, app, []string{"/", "/api/notes", "/api/notes/1"}, notesFaults)
	})

	It("has trusted tests, the page and the assets", func() {
		Expect(result).To(And(HaveField("Complete", true), HaveField("CapturedPages", 1), HaveField("UnrunnableTests", BeEmpty()), HaveField("Survivors", BeEmpty())))
		Expect(read(result.OutputDir, "spec/pages/page-root/screenshot.png")).To(HavePrefix("\x89PNG"))
		Expect(read(result.OutputDir, "spec/assets-manifest.json")).To(ContainSubstring("public/leaf.svg"))
	})

	It("shows the vision model no secret, and falls back when it refuses", func() {
		Expect(string(asked)).To(And(ContainSubstring("function Home"), Not(ContainSubstring("never-leaves"))))
		Expect(result.PageVisionFallbacks).To(ConsistOf(HaveField("Reason", ContainSubstring("401"))))
	})

	It("passes the original, though not without a heartbeat", func(ctx SpecContext) {
		Expect(rebuild.Verify(ctx, result.OutputDir, rebuild.VerifyOptions{URL: server.URL})).To(And(
			HaveField("Pages", ConsistOf(HaveField("Verdict", gate.Pass))), HaveField("Unproven", ConsistOf(ContainSubstring("hooks never ran"))),
			HaveField("Failed", BeEmpty()), HaveField("Verdict", gate.Incomplete)))
	})

	It("fails ten subtly wrong rebuilds", func(ctx SpecContext) {
		Expect(server.unnoticed(ctx, result.OutputDir)).To(BeEmpty())
	})
})
