package mcp_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/cmd/internal/mcp"
)

func refusedWith(status int, fix string) OmegaMatcher {
	return And(HaveField("Status", status), HaveField("Body", ContainSubstring(fix)))
}

var _ = Describe("the HTTP server", func() {
	var w *world
	BeforeEach(func() { w = newWorld() })
	ping := message(1000, "ping", nil)
	answered := HaveField("Status", http.StatusOK)

	DescribeTable("refuses",
		func(header, value string, status int, fix string) {
			w.serve(nil)
			c := connect(w.URL)
			Expect(c.post(c.callMessage("ingest_repo", object{"path": w.path("repo/shop")}), header, value)).To(refusedWith(status, fix))
			Expect(c.send(http.MethodDelete, "", header, value)).To(refusedWith(status, fix))
			Expect(w.path("repo/shop/.dossier")).NotTo(BeADirectory())
			Expect(c.post(ping)).To(answered)
		},
		Entry("no token", "Authorization", "", 401, "MCP_AUTH_TOKEN"),
		Entry("a wrong token", "Authorization", "Bearer "+strings.ToUpper(token), 401, "MCP_AUTH_TOKEN"),
		Entry("the start of the token", "Authorization", "Bearer "+token[:8], 401, "MCP_AUTH_TOKEN"),
		Entry("another scheme", "Authorization", "Basic "+token, 401, "Bearer"),
		Entry("another host", "Host", "other.example", 403, "MCP_ALLOWED_HOSTS"),
		Entry("localhost, unless it is listed", "Host", "localhost", 403, "MCP_ALLOWED_HOSTS"),
		Entry("a host that only starts like a listed one", "Host", "gate.example.other.example", 403, "MCP_ALLOWED_HOSTS"),
		Entry("a listed host on another port", "Host", "gate.example:8443", 403, "MCP_ALLOWED_HOSTS"),
		Entry("another origin", "Origin", "https://other.example", 403, "Origin"),
		Entry("an origin on another port", "Origin", "http://gate.example", 403, "Origin"),
		Entry("an origin with a listed host as its user", "Origin", "https://gate.example@other.example", 403, "Origin"),
		Entry("the null origin", "Origin", "null", 403, "Origin"),
		Entry("no session", "Mcp-Session-Id", "", 400, "send initialize"),
		Entry("an unknown session", "Mcp-Session-Id", "guess", 404, "send initialize again"),
	)

	It("takes a listed host and origin in any letter case", func() {
		w.serve(nil)
		Expect(connect(w.URL).post(ping, "Host", "GATE.example", "Origin", "https://gate.EXAMPLE", "Authorization", "bearer "+token)).To(answered)
	})

	It("refuses a large body, another method and another path", func() {
		w.serve(nil)
		c := connect(w.URL)
		padded := ping + strings.Repeat(" ", 1<<20-len(ping))
		Expect(c.post(padded)).To(answered)
		Expect(c.post(padded + " ")).To(refusedWith(413, "1048576 bytes"))
		Expect(c.send(http.MethodGet, "")).To(refusedWith(405, "POST"))
		c.url += "/more"
		Expect(c.post(ping)).To(refusedWith(404, "/mcp"))
	})

	It("bounds its sessions, and counts none that failed to open", func() {
		w.serve(func(o *mcp.HTTPOptions) { o.MaxSessions = 1 })
		stranger := &client{url: w.URL}
		Expect(stranger.post(initialize("2025-11-25"), "Content-Type", "text/plain")).To(HaveField("Status", 400))
		c := connect(w.URL)
		Expect(stranger.post(initialize("2025-11-25"))).To(refusedWith(429, "--max-sessions"))
		Expect(c.send(http.MethodDelete, "")).To(answered)
		Expect(c.post(ping)).To(HaveField("Status", 404))
		connect(w.URL)
	})

	It("ends an idle session, but not one whose call is running", func() {
		w.serve(func(o *mcp.HTTPOptions) { o.MaxSessions, o.IdleTimeout = 2, time.Second })
		busy := connect(w.URL)
		ended := busy.begin(busy.callMessage("capture_page", w.hangingCapture("a")))
		idle := connect(w.URL)
		Eventually(func() response { return (&client{url: w.URL}).post(initialize("2025-11-25")) }, "20s", "100ms").Should(answered)
		Expect(idle.post(ping)).To(refusedWith(404, "initialize again"))
		Eventually(w.hanging.Load, patience).Should(BeEquivalentTo(1))
		Expect(ended).NotTo(Receive())

		By("ending the call with its session")
		Expect(busy.send(http.MethodDelete, "")).To(answered)
		Eventually(w.hanging.Load, "20s").Should(BeZero())
	})

	It("keeps every path of every tool under the allowed ones", func() {
		outside := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(outside, "go.mod"), []byte("module outside\n"), 0o600)).To(Succeed())
		inner := filepath.Join(outside, "inner")
		Expect(os.Mkdir(inner, 0o700)).To(Succeed())
		link := w.path("link")
		Expect(os.Symlink(outside, link)).To(Succeed())
		Expect(os.Symlink(outside, w.path("repo/.dossier"))).To(Succeed())
		w.serve(func(o *mcp.HTTPOptions) {
			resolved, _ := filepath.EvalSymlinks(inner)
			o.Policy.Roots = append(o.Policy.Roots, resolved)
		})
		c, fresh, shop := connect(w.URL), w.path("fresh"), w.path("repo/shop")
		for tool, calls := range map[string][]object{
			"capture_page":      {{"url": w.Site, "outDir": link + "/new/a"}, {"url": w.Site, "outDir": inner}, {"url": w.Site, "outDir": fresh, "like": link}},
			"replay_page":       {{"archive": link}},
			"extract_behaviour": {{"archive": link}},
			"inspect_archive":   {{"path": link}, {"path": w.Dir + "-beside"}, {"path": "testdata"}},
			"check_equivalence": {{"target": link, "against": w.Site}, {"target": w.Site, "against": link}, {"target": w.Site, "outDir": link + "/a"}},
			"run_mutations":     {{"path": link}, {"path": inner, "corpus": "."}, {"path": w.path("module"), "corpus": "../link"}},
			"ingest_repo":       {{"path": link}, {"path": w.path("repo")}},
			"crawl_site":        {{"url": w.Site, "repoPath": link}},
			"flag_known_bug":    {{"repoPath": link, "description": "slow"}},
			"get_case_queue":    {{"repoPath": link}},
			"resolve_case":      {{"repoPath": link, "id": "a", "decision": "bug"}},
			"seal_package":      {{"path": link}, {"path": w.Dir}},
			"verify_rebuild":    {{"path": link}, {"path": w.Dir}},
			"generate_spec":     {{"repoPath": link}, {"repoPath": w.Dir}, {"repoPath": shop, "authStorageStatePath": link + "/state.json"}},
		} {
			for _, arguments := range calls {
				Expect(c.refusal(tool, arguments)).To(ContainSubstring("outside the allowed paths"), "%s %v", tool, arguments)
			}
		}
		Expect(os.ReadDir(outside)).To(HaveLen(2))
	})

	It("reads no source through a link that leaves the repo", func() {
		outside := GinkgoT().TempDir()
		Expect(os.CopyFS(outside, os.DirFS("testdata/app"))).To(Succeed())
		Expect(os.Mkdir(w.path("links"), 0o700)).To(Succeed())
		for link, target := range map[string]string{"src": "", "server.js": "server.js", "package.json": "package.json"} {
			Expect(os.Symlink(filepath.Join(outside, target), w.path("links/"+link))).To(Succeed())
		}
		w.serve(nil)
		Expect(connect(w.URL).call("ingest_repo", object{"path": w.path("links")})).To(And(HaveKeyWithValue("routes", 0.0), HaveKeyWithValue("signals", 0.0)))
		Expect(os.ReadFile(w.path("links/.dossier/evidence.json"))).NotTo(ContainSubstring("shop"))
	})

	DescribeTable("explains a bad setting",
		func(name, value, problem string) {
			env := map[string]string{mcp.TokenVar: token, mcp.HostsVar: "localhost,[::1]:80", mcp.PathsVar: w.Dir + ", " + w.scratch, name: value}
			_, err := new(mcp.HTTPOptions).ReadEnvironment(func(name string) string { return env[name] })
			Expect(err).To(MatchError(And(HavePrefix(name), ContainSubstring(problem), Not(ContainSubstring("\n")))))
		},
		Entry("a wildcard", mcp.HostsVar, "*", "no scheme, path or wildcard"),
		Entry("a URL as a host", mcp.HostsVar, "http://localhost", "no scheme, path or wildcard"),
		Entry("a relative path", mcp.PathsVar, "~/work", "not an absolute path"),
		Entry("a folder that is not there", mcp.PathsVar, "/no/such/folder", "not a folder"),
		Entry("a list of nothing", mcp.PathsVar, ",", "names no folder"),
		Entry("a token of two lines", mcp.TokenVar, "a\nb", "printable ASCII"),
		Entry("a port by name", mcp.PortVar, "web", "give a number"),
	)
})
