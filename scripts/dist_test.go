//go:build linux

package scripts_test

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestANewProjectWithOnlyNodeGetsAVerdict(t *testing.T) {
	site := testsite.Serve(t, testsite.Config{Files: map[string]string{"/": testsite.Page("<p>10", ""), "/dear": testsite.Page("<p>99", "")}})
	g := NewWithT(t)
	dist, project := t.TempDir(), t.TempDir()
	run := func(env []string, program string, args ...string) []any {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = project, append(os.Environ(), env...)
		output, _ := cmd.CombinedOutput()
		t.Logf("%s %s\n%s", program, args, output)
		return []any{cmd.ProcessState.ExitCode(), string(output)}
	}
	script, _ := filepath.Abs("dist.sh")
	// Without -trimpath, what the other tests have compiled serves again.
	g.Expect(run([]string{"DIST=" + dist, "VERSION=v1.2.3", "GOARCH=" + runtime.GOARCH, "TRIMPATH=false"}, script)).To(HaveExactElements(0, Not(BeEmpty())))
	packed, _ := filepath.Glob(filepath.Join(dist, "npm", "*-1.2.3.tgz"))
	g.Expect(packed).To(HaveLen(2))
	g.Expect(os.WriteFile(filepath.Join(project, "package.json"), []byte("{}"), 0o600)).To(Succeed())
	g.Expect(run(nil, "npm", append([]string{"install", "--offline", "--no-audit", "--save-dev"}, packed...)...)).To(HaveExactElements(0, ContainSubstring("added 2 packages")))

	bare := []string{
		"PATH=" + onlyThese(t, "node", "sh"), chromium.EnvVar + "=", "PLAYWRIGHT_BROWSERS_PATH=" + t.TempDir(),
		"PLAYWRIGHT_DOWNLOAD_HOST=" + browserMirror(t), "PLAYWRIGHT_SKIP_VALIDATE_HOST_REQUIREMENTS=1",
	}
	clonegate := func(args ...string) []any {
		return run(bare, "npx", append([]string{"--offline", "clonegate"}, args...)...)
	}
	gate := []string{"gate", site.URL, "--against", site.URL + "/dear", "--allow-private-network", "--passes", "1"}
	g.Expect(clonegate(gate...)).To(HaveExactElements(3, ContainSubstring("clonegate doctor --install")))
	g.Expect(clonegate("doctor", "--install", "--browser-only")).To(HaveExactElements(0, ContainSubstring("chromium_headless_shell-")))
	g.Expect(clonegate(gate...)).To(HaveExactElements(1, HavePrefix("FAIL")))

	g.Expect(os.RemoveAll(filepath.Join(project, "node_modules", "@clonegate"))).To(Succeed())
	g.Expect(clonegate("--version")).To(HaveExactElements(3, ContainSubstring("is not installed")))
}

func onlyThese(t *testing.T, programs ...string) (dir string) {
	dir = t.TempDir()
	for _, name := range programs {
		path, _ := exec.LookPath(name)
		NewWithT(t).Expect(os.Symlink(path, filepath.Join(dir, name))).To(Succeed())
	}
	return dir
}

// browserMirror serves, as Playwright's download, a script that starts this machine's browser.
func browserMirror(t *testing.T) (url string) {
	browser, err := chromium.Find(false)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		download := zip.NewWriter(w)
		defer download.Close()
		for _, name := range []string{"chrome-headless-shell-linux64/chrome-headless-shell", "chrome-linux/headless_shell", "ffmpeg-linux"} {
			header := &zip.FileHeader{Name: name}
			header.SetMode(0o755)
			file, _ := download.CreateHeader(header)
			fmt.Fprintf(file, "#!/bin/sh\nPATH='%s' exec '%s' \"$@\"\n", os.Getenv("PATH"), browser)
		}
	}))
	t.Cleanup(mirror.Close)
	return mirror.URL
}
