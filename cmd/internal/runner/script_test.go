package runner_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/clonegate/clonegate/cmd/internal/cli"
	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"clonegate": func() { command.Supervise("clonegate", cli.Main) }})
}

// TestScripts runs each scenario in a module outside the checkout, without cgo, that holds testdata/site.
// "exits N COMMAND..." expects that exit code, and "await FILE" waits for a file.
func TestScripts(t *testing.T) {
	testsite.Slow(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata", Setup: makeModule,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func await(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	gomega.NewGomega(func(message string, _ ...int) { ts.Fatalf("%s", message) }).
		Eventually(path, 5*time.Minute, 50*time.Millisecond).Should(gomega.BeAnExistingFile())
}

func makeModule(env *testscript.Env) error {
	output, err := exec.Command("go", "env", "-json", "GOMOD", "GOCACHE", "GOMODCACHE", "GOPATH", "GOFLAGS", "GOPROXY", "GOTOOLCHAIN").Output()
	var settings map[string]string
	if err := errors.Join(err, json.Unmarshal(output, &settings)); err != nil {
		return err
	}
	root := filepath.Dir(settings["GOMOD"])
	delete(settings, "GOMOD")
	for _, name := range []string{"HOME", "CLONEGATE_BROWSER", "CLONEGATE_NO_SANDBOX"} {
		settings[name] = os.Getenv(name)
	}
	// Chromium's sockets need a short path.
	temp, err := os.MkdirTemp("", "cg")
	if err != nil {
		return err
	}
	env.Defer(func() { os.RemoveAll(temp) })
	settings["TMPDIR"], settings["CGO_ENABLED"] = temp, "0"
	for name, value := range settings {
		env.Setenv(name, value)
	}
	mod, modErr := os.ReadFile(filepath.Join(root, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(root, "go.sum"))
	const module = "github.com/clonegate/clonegate"
	own := strings.Replace(string(mod), module, "example.com/shop", 1) + "\nrequire " + module + " v0.0.0\nreplace " + module + " => " + strconv.Quote(root) + "\n"
	return errors.Join(modErr, sumErr,
		os.WriteFile(filepath.Join(env.WorkDir, "go.mod"), []byte(own), 0o600),
		os.WriteFile(filepath.Join(env.WorkDir, "go.sum"), sum, 0o600),
		os.CopyFS(filepath.Join(env.WorkDir, "site"), os.DirFS("testdata/site")),
	)
}
