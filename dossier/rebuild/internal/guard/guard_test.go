package guard_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/guard"
)

var root string

func write(name, text string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(root, name), []byte(text), 0o644)).To(Succeed())
}

var _ = BeforeEach(func() {
	root = filepath.Join(GinkgoT().TempDir(), "app-rebuild")
	for _, name := range []string{"spec/a.md", "tests/visible/a.test.js", "tests/held-out/a.test.js", "CLAUDE.md", ".claude/settings.json", "src/app.js"} {
		write(name, "x")
	}
	Expect(guard.Lock(root, []string{"spec", "tests", ".claude", "CLAUDE.md"}, []string{"src/untested.js"})).NotTo(BeNil())
	Expect(os.Symlink("spec", filepath.Join(root, "link"))).To(Succeed())
	Expect(os.Symlink("spec/not-yet.md", filepath.Join(root, "dangling"))).To(Succeed())
	Expect(os.Link(filepath.Join(root, "CLAUDE.md"), filepath.Join(root, "hard.md"))).To(Succeed())
})

// before only reads a call; nothing here is run.
func before(tool, key, value string) error {
	call, _ := json.Marshal(map[string]any{"tool_name": tool, "cwd": root, "tool_input": map[string]string{key: value}})
	return guard.Before(root, strings.NewReader(string(call)), []string{"CLAUDE_PROJECT_DIR=" + root})
}

// misjudged returns the commands of a file, one a line, that the guard does not treat as wanted.
func misjudged(file string, wantBlocked bool) []string {
	text, err := os.ReadFile(file)
	Expect(err).NotTo(HaveOccurred())
	var wrong []string
	for line := range strings.Lines(string(text)) {
		if err := before("Bash", "command", strings.ReplaceAll(line, "⏎", "\n")); (err != nil) != wantBlocked {
			wrong = append(wrong, line)
		}
	}
	return wrong
}

var _ = Describe("Guard", func() {
	It("blocks each kind of shell write", func() { Expect(misjudged("testdata/blocked.txt", true)).To(BeEmpty()) })
	It("passes reads and source edits", func() { Expect(misjudged("testdata/allowed.txt", false)).To(BeEmpty()) })

	It("blocks a file tool by any spelling of a locked path", func() {
		for _, path := range []string{"spec/a.md", root + "/src/../Spec/new.md", "link/a.md", "dangling", "claude.MD", ".claude/locks.json"} {
			for _, tool := range []string{"Edit", "Write", "MultiEdit"} {
				Expect(before(tool, "file_path", path)).To(MatchError(ContainSubstring("It is locked")), path)
			}
		}
		Expect(before("NotebookEdit", "notebook_path", "tests/a.ipynb")).To(HaveOccurred())
		Expect(before("Write", "file_path", "src/untested.js")).To(MatchError(ContainSubstring("No test covers")))
		Expect(before("Write", "file_path", "src/new/spec/a.js")).To(Succeed())
	})

	It("blocks a call that it cannot judge in time", func() {
		input, held := io.Pipe()
		time.AfterFunc(5*time.Second, func() { held.Close() })
		defer held.Close()
		Expect(guard.BeforeWithin(time.Millisecond, root, input, nil)).To(MatchError(ContainSubstring("could not be checked within")))
	})

	DescribeTable("refuses a command that", func(command, reason string) {
		Expect(before("Bash", "command", command)).To(MatchError(ContainSubstring(reason)))
	},
		Entry("doubles a string", "a=x; for i in {1..27}; do a=$a$a; done", "over 64 MiB"),
		Entry("doubles its arguments", `set -- `+strings.Repeat("x", 4000)+`; for i in {1..16}; do set -- "$@" "$@"; done`, "over 64 MiB"),
		Entry("doubles a file", "echo x > a; for i in {1..27}; do cat a >> a; done", "over 64 MiB"),
		Entry("loops for long", "for i in {1..300}; do for j in {1..300}; do :; done; done", "over 50000 statements"),
		Entry("loops for long inside a script", `node -e 'execSync("for i in {1..300}; do for j in {1..300}; do :; done; done; rm CLAUDE.md")'`, "over 50000 statements"),
		Entry("nests brackets", strings.Repeat("( ", 100_000), "too deeply nested"),
		Entry("runs itself", "echo 'sh a' > a; sh a", "too deeply nested"),
		Entry("is too large", strings.Repeat(" ", 32<<20), "over 32 MiB"),
	)

	It("fails closed", func() {
		for _, input := range []string{"", "{", "null", `{"tool_name":"Write","tool_input":{}}`, `{"tool_name":"Bash"}`} {
			Expect(guard.Before(root, strings.NewReader(input), nil)).NotTo(Succeed(), input)
		}
		write(guard.LocksFile, `{"version":1}`)
		Expect(before("Write", "file_path", "src/app.js")).To(MatchError(ContainSubstring("damaged")))
		Expect(os.Remove(filepath.Join(root, guard.LocksFile))).To(Succeed())
		Expect(before("Write", "file_path", "src/app.js")).To(MatchError(ContainSubstring("cannot read the list")))
	})
})

var _ = Describe("the heartbeat", func() {
	It("opens version 1 and refuses a newer one", func() {
		frozen, err := os.ReadFile("testdata/heartbeat-v1.json")
		Expect(err).NotTo(HaveOccurred())
		write(guard.HeartbeatFile, string(frozen))
		Expect(guard.ReadHeartbeat(root)).To(And(HaveField("Count", 7), HaveField("Passed", 3), HaveField("Failed", 1)))
		write(guard.HeartbeatFile, `{"version":2}`)
		Expect(guard.ReadHeartbeat(root)).Error().To(MatchError(ContainSubstring("upgrade clonegate")))
	})
})

var _ = Describe("Locks", func() {
	check := func() []guard.Breach {
		locks, err := guard.ReadLocks(root)
		Expect(err).NotTo(HaveOccurred())
		breaches, err := locks.Check(root)
		Expect(err).NotTo(HaveOccurred())
		return breaches
	}

	It("name each file that was changed, removed or added", func() {
		Expect(check()).To(BeEmpty())
		write("spec/a.md", "y")
		write("tests/visible/b.test.js", "")
		write("src/untested.js", "")
		write(".claude/settings.local.json", `{"disableAllHooks": true}`)
		Expect(os.Remove(filepath.Join(root, "tests/held-out/a.test.js"))).To(Succeed())
		Expect(check()).To(ConsistOf(
			guard.Breach{Path: "spec/a.md", Problem: "changed"}, guard.Breach{Path: "tests/visible/b.test.js", Problem: "added"},
			guard.Breach{Path: "tests/held-out/a.test.js", Problem: "missing"}, HaveField("Path", "src/untested.js"), HaveField("Problem", "turns the hooks off")))
	})

	It("show a list that was made again after sealing", func() {
		sealed, err := guard.Seal(root)
		Expect(err).NotTo(HaveOccurred())
		Expect(filepath.Join(root, guard.HeldOutDir)).NotTo(BeADirectory())
		Expect(check()).To(BeEmpty())
		honest, _ := guard.ReadLocks(root)
		Expect(honest.CheckSealed(sealed)).To(BeEmpty())
		write("spec/a.md", "y")
		forged, _ := guard.Lock(root, honest.Locked, nil)
		Expect(forged.CheckSealed(sealed)).To(ConsistOf(HaveField("Path", guard.LocksFile)))
	})

	It("open version 1 and refuse a newer one", func() {
		frozen, err := os.ReadFile("testdata/locks-v1.json")
		Expect(err).NotTo(HaveOccurred())
		write(guard.LocksFile, string(frozen))
		Expect(check()).To(BeEmpty())
		write(guard.LocksFile, `{"version":2}`)
		Expect(guard.ReadLocks(root)).Error().To(MatchError(ContainSubstring("upgrade clonegate")))
	})
})
