package scaffold

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/config"
)

func projectWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	files[".git/HEAD"] = ""
	for name, text := range files {
		NewWithT(t).Expect(create(filepath.Join(dir, name), text)).To(Succeed())
	}
	return dir
}

func TestInitKnowsHowAProjectStarts(t *testing.T) {
	const vite = `{"scripts": {"build": "tsc -b && vite build"}, "devDependencies": {"vite": "8"}}`
	for want, files := range map[config.WebServer]map[string]string{
		{Install: "npm ci", Build: "npm run build -- --sourcemap", Command: "npx vite preview --host 127.0.0.1 --port $PORT --strictPort"}: {"package.json": "\ufeff" + vite + "\r\n", "package-lock.json": ""},
		{Install: "pnpm install --frozen-lockfile", Build: "pnpm run build", Command: "pnpm exec next start --hostname 127.0.0.1 --port $PORT"}: {
			"package.json": `{"scripts": {"build": "next build"}, "dependencies": {"next": "16"}}`, "pnpm-lock.yaml": "",
		},
		{Install: "npm install", Command: "npm run start"}: {"package.json": `{"scripts": {"start": "node ."}, "dependencies": {"express": "5"}}`, "public/index.html": ""},
		{Folder: "public"}: {"public/index.html": ""},
	} {
		g, dir := NewWithT(t), projectWith(t, files)
		g.Expect(Init(dir, "", false)).To(HaveField("Written", ConsistOf(configFile)))
		g.Expect(config.Load(filepath.Join(dir, configFile))).To(HaveField("WebServer", HaveValue(Equal(want))))
	}
}

func TestInitReplacesNothing(t *testing.T) {
	g, dir := NewWithT(t), projectWith(t, map[string]string{"web/" + configFile: "mine"})
	web := filepath.Join(dir, "web")
	g.Expect(Init(web, "", false)).Error().To(MatchError(ContainSubstring("is there already")))
	g.Expect(Init(web, "", true)).To(HaveField("Written", HaveLen(1)))
	g.Expect(os.ReadFile(filepath.Join(dir, workflowFile))).To(ContainSubstring("working-directory: web\n"))
	g.Expect(Init(web, "", true)).Error().To(MatchError(ContainSubstring("is there already")))
	g.Expect(os.ReadFile(filepath.Join(web, configFile))).To(BeEquivalentTo("mine"))
}

func TestInitWithAURL(t *testing.T) {
	g, dir := NewWithT(t), projectWith(t, map[string]string{})
	g.Expect(Init(dir, "", false)).Error().To(MatchError(ContainSubstring("give its URL")))
	g.Expect(Init(dir, "http://ann:hunter2@localhost/", false)).Error().To(MatchError(ContainSubstring("holds a credential")))
	g.Expect(Init(dir, "http://localhost:3000/#/home", false)).NotTo(BeNil())
	g.Expect(config.Load(filepath.Join(dir, configFile))).To(HaveField("Shared", And(HaveField("Target", "http://localhost:3000/#/home"), HaveField("AllowPrivateNetwork", true))))
}

func TestTheGuideShowsTheWorkflow(t *testing.T) {
	NewWithT(t).Expect(os.ReadFile("../../../docs/guide.md")).To(ContainSubstring(workflow))
}
