// Package scripts_test tests the scripts that make runs.
package scripts_test

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

//go:embed setup.sh
var setup []byte

// setUpBare runs setup.sh in a scratch checkout, with a PATH that has nothing to install with. It must fail.
func setUpBare(t *testing.T, goal string, environ ...string) string {
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere a browser is also found off the PATH")
	}
	g, dir := NewWithT(t), t.TempDir()
	bin := filepath.Join(dir, "bin")
	g.Expect(os.Mkdir(bin, 0o700)).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(bin, "setup.sh"), setup, 0o600)).To(Succeed())
	g.Expect(exec.Command("go", "build", "-o", bin, "../cmd/clonegate").CombinedOutput()).To(BeEmpty())
	for name, program := range map[string]string{"dirname": "dirname", "go": "go", "false": "false"} {
		path, err := exec.LookPath(program)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(os.Symlink(path, filepath.Join(bin, name))).To(Succeed())
	}
	cmd := exec.Command("bash", filepath.Join(bin, "setup.sh"), goal)
	cmd.Env = append([]string{"PATH=" + bin}, environ...)
	output, err := cmd.CombinedOutput()
	g.Expect(err).To(MatchError("exit status 1"), string(output))
	return string(output)
}

func TestSetupListsAllThatIsMissing(t *testing.T) {
	testsite.Slow(t)
	g := NewWithT(t)
	g.Expect(setUpBare(t, "test")).To(MatchRegexp(`(?s)install chromium-headless-shell.*Node 20 or later.*install git.*A C compiler`))
	g.Expect(setUpBare(t, "demo")).To(And(ContainSubstring("install chromium-headless-shell"), Not(ContainSubstring("Node 20"))))
}

func TestSetupTellsABrokenBrowserFromNone(t *testing.T) {
	testsite.Slow(t)
	NewWithT(t).Expect(setUpBare(t, "demo", "CLONEGATE_BROWSER=false")).
		To(And(MatchRegexp(`A Chromium that starts: \S+false did not start`), Not(ContainSubstring("apt-get"))))
}
