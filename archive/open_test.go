package archive_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

func edit(dir, name, old, replacement string) {
	GinkgoHelper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	Expect(err).NotTo(HaveOccurred())
	Expect(string(content)).To(ContainSubstring(old))
	write(dir, name, strings.ReplaceAll(string(content), old, replacement))
}

func write(dir, name, content string) {
	GinkgoHelper()
	Expect(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)).To(Succeed())
}

// editSeal changes the seal's row for one file.
func editSeal(dir, name string, change func(row map[string]any)) {
	seal := jsonOf(dir, "commit.json")
	for _, row := range seal["files"].([]any) {
		if row := row.(map[string]any); row["path"] == name {
			change(row)
		}
	}
	content, _ := json.Marshal(seal)
	write(dir, "commit.json", string(content))
}

// forge edits a file and seals it again, as anyone can.
func forge(dir, name, old, replacement string) {
	GinkgoHelper()
	edit(dir, name, old, replacement)
	content, _ := os.ReadFile(filepath.Join(dir, name))
	editSeal(dir, name, func(row map[string]any) {
		row["size"], row["sha256"] = len(content), fmt.Sprintf("%x", sha256.Sum256(content))
	})
}

var _ = Describe("Open", func() {
	var a *archive.Archive
	var dir, body string
	BeforeEach(func() {
		a = published()
		dir, body = a.Dir, "bodies/"+a.Entries[0].Body.SHA256
	})
	replaceByLink := func(name string) {
		moved := filepath.Join(GinkgoT().TempDir(), "moved")
		Expect(os.Rename(filepath.Join(dir, name), moved)).To(Succeed())
		Expect(os.Symlink(moved, filepath.Join(dir, name))).To(Succeed())
	}

	DescribeTable("fails the hashes of", func(damage func(), message, list string) {
		damage()
		Expect(archive.Open(dir)).Error().To(MatchError(ContainSubstring(message)))
		inspection, err := archive.Inspect(dir)
		Expect(err).NotTo(HaveOccurred())
		Expect(inspection.Integrity).To(HaveField(list, HaveLen(1)))
		Expect(inspection.Complete).To(BeFalse())
		Expect(inspection.ExitCode()).To(Equal(1))
	},
		Entry("an altered body", func() { edit(dir, body, "Open", "Shut") }, "its content was altered", "Mismatched"),
		Entry("an altered record", func() { edit(dir, "termination.json", "quiet", "QUIET") }, "termination.json does not match", "Mismatched"),
		Entry("a truncated file", func() { write(dir, "network.har", "{") }, "truncated", "Mismatched"),
		Entry("a body with more at its end", func() { edit(dir, body, "</p>\n", "</p>\n<script>") }, "it has grown", "Mismatched"),
		Entry("a file grown huge", func() { Expect(os.Truncate(filepath.Join(dir, body), 1<<30)).To(Succeed()) }, "it has grown", "Mismatched"),
		Entry("converted line endings", func() { edit(dir, body, "\n", "\r\n") }, "core.autocrlf", "Mismatched"),
		Entry("a Git LFS pointer", func() { write(dir, body, "version https://git-lfs.github.com/spec/v1\n") }, "git lfs pull", "Mismatched"),
		Entry("a missing file", func() { Expect(os.Remove(filepath.Join(dir, body))).To(Succeed()) }, "is missing", "Missing"),
		Entry("an extra file", func() { write(dir, "bodies/notes", "") }, `"bodies/notes" is not part of it`, "Extra"),
		Entry("an extra directory", func() { Expect(os.Mkdir(filepath.Join(dir, "old"), 0o700)).To(Succeed()) }, `"old/"`, "Extra"),
	)

	DescribeTable("refuses", func(damage func(), message string) {
		damage()
		Expect(archive.Open(dir)).Error().To(MatchError(ContainSubstring(message)))
		Expect(archive.Inspect(dir)).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry("a directory that is not there", func() { dir += "x" }, "no such directory"),
		Entry("a HAR file", func() { dir = a.HAR() }, "clonegate import"),
		Entry("a directory without a seal", func() { dir = filepath.Dir(dir) }, "has no commit.json"),
		Entry("a truncated seal", func() { write(dir, "commit.json", `{"version": 1, "fi`) }, "cut short"),
		Entry("a huge seal", func() { Expect(os.Truncate(filepath.Join(dir, "commit.json"), 1<<30)).To(Succeed()) }, "limit of 64 MiB"),
		Entry("a huge record", func() { editSeal(dir, "targets.json", func(row map[string]any) { row["size"] = 1 << 30 }) }, "limit of 64 MiB"),
		Entry("too many entries", func() { forge(dir, "network.har", `"entries": [`, `"entries": [`+strings.Repeat("{},", 200_000)) }, "limit of 200000 entries"),
		Entry("a newer seal", func() { write(dir, "commit.json", `{"version": 2, "files": {}}`) }, "format version 2, and this clonegate reads up to 1; upgrade"),
		Entry("a newer record", func() { forge(dir, "targets.json", `"version": 1`, `"version": 2`) }, "targets.json has format version 2"),
		Entry("a record of another run", func() { forge(dir, "checkpoints.json", a.RunID, "OTHER") }, "two captures were mixed"),
		Entry("traffic of another run", func() { forge(dir, "network.har", a.RunID, "OTHER") }, "two captures were mixed"),
		Entry("a seal that lists too little", func() { write(dir, "commit.json", `{"version": 1}`) }, "does not list network.har"),
		Entry("a sealed path that escapes", func() { edit(dir, "commit.json", body, "bodies/../../x") }, "outside the archive"),
		Entry("a body not named by its hash", func() {
			editSeal(dir, body, func(row map[string]any) { row["sha256"] = strings.Repeat("0", 64) })
		}, "named by its hash"),
		Entry("a body path that escapes", func() { forge(dir, "network.har", body, "../x") }, "not a body file"),
		Entry("a linked body", func() { replaceByLink(body) }, "is a link"),
		Entry("a linked directory of bodies", func() { replaceByLink("bodies") }, "is a link"),
		Entry("a linked seal", func() { replaceByLink("commit.json") }, "is a link"),
		Entry("a page that is a local file", func() { forge(dir, "network.har", `"_url": "https`, `"_url": "file`) }, "not an http or https URL"),
		Entry("an impossible status", func() { forge(dir, "network.har", `"status": 200`, `"status": 7`) }, "status 7"),
		Entry("an unknown outcome", func() { forge(dir, "network.har", `"answered"`, `"fine"`) }, "unknown outcome"),
		Entry("messages longer than their body", func() { forge(dir, "network.har", `"_outcome"`, `"_messages": [{"size": 99}], "_outcome"`) }, "more bytes than its body"),
	)

	It("accepts an archive as git and a desktop leave it", func() {
		Expect(os.ReadFile(filepath.Join(dir, ".gitattributes"))).To(ContainSubstring("\n* -text\n"))
		edit(dir, "commit.json", "\n", "\r\n")
		write(dir, ".DS_Store", "litter")
		write(dir, "bodies/Thumbs.db", "litter")
		Expect(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o755) })).To(Succeed())
		Expect(os.Symlink(dir, dir+"-link")).To(Succeed())
		Expect(archive.Open(dir + "-link")).To(HaveField("Entries", a.Entries))

		bare, err := stage(newDir()).Publish(quiet(), nil)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.Remove(filepath.Join(bare.Dir, "bodies"))).To(Succeed())
		Expect(archive.Open(bare.Dir)).To(Equal(bare))
	})

	It("opens no body by a name that is not a hash, or that changed since", func() {
		Expect(a.OpenBody(archive.Body{SHA256: "../commit.json"})).Error().To(MatchError(ContainSubstring("does not name a body")))
		write(dir, body, "shorter")
		Expect(a.OpenBody(a.Entries[0].Body)).Error().To(MatchError(ContainSubstring("changed while")))
	})
})

var _ = It("the frozen sample of format version 1 still opens", func() {
	a, err := archive.Open("testdata/v1.archive")
	Expect(err).NotTo(HaveOccurred())
	Expect(a.URL).To(Equal("http://shop.test/"))
	Expect(a.Environment.Replay.Width).To(Equal(1280))
	Expect(a.Capabilities.WebSocket).To(Equal(archive.Present))
	Expect(contentOf(a, a.Entries[1].Body)).To(ContainSubstring("<h1>Café</h1>"))

	// An archive is of no use to a version that derives other keys or digests.
	order, socket := a.Entries[3], a.Entries[4]
	Expect(rulesOf(a).Key("POST", "https://shop.test/order?token=live&_=2")).To(Equal(rulesOf(a).Key(order.Method, order.URL)))
	Expect(rulesOf(a).BodyDigest("", strings.NewReader(`{"item":"tea","password":"live"}`))).To(Equal(order.RequestDigest))
	Expect(socket.Messages).To(HaveExactElements(HaveField("Sent", true), archive.Message{AfterMs: 250, Size: 4}))
})

var _ = Describe("Inspect", func() {
	inspect := func(records archive.Records, entries ...archive.Entry) *archive.Inspection {
		GinkgoHelper()
		a, err := stage(newDir()).Publish(records, entries)
		Expect(err).NotTo(HaveOccurred())
		inspection, err := archive.Inspect(a.Dir)
		Expect(err).NotTo(HaveOccurred())
		return inspection
	}
	ended := func(outcome archive.Outcome) archive.Entry {
		return archive.Entry{Method: "GET", URL: page + string(outcome), Outcome: outcome, Status: 200}
	}

	It("calls a finished capture complete, even with requests that failed live", func() {
		inspection := inspect(quiet(), ended(archive.Answered), ended(archive.Failed), ended(archive.LeftOpen))
		Expect(inspection.ExitCode()).To(BeZero())
		Expect(inspection.Counts).To(Equal(archive.Counts{Pages: 1, Entries: 3, Answered: 1, Origins: 1}))
	})

	It("calls an archive without a body incomplete", func() {
		Expect(inspect(quiet(), ended(archive.Bodyless)).ExitCode()).To(Equal(2))
	})

	It("lists each gap of a capture that was cut short", func() {
		records := quiet()
		records.Termination = archive.Termination{
			Outcome: archive.Incomplete, Reason: "budget-height", Budgets: archive.Budgets{Height: 10}, Spent: archive.Budgets{Height: 12},
			Failed: []string{"GET " + page + "failed"}, Unanswered: []string{"GET " + page + "unseen"},
		}
		records.Capabilities = archive.Capabilities{ServiceWorker: archive.Absent, WebSocket: archive.Present, DeclaredSourceMap: archive.Absent}
		records.Transcript = archive.Transcript{Held: []archive.Held{{Action: 4, Method: "POST", URL: page}}, Dropped: 3}
		cookies := ended(archive.Answered)
		cookies.Headers = []archive.Header{{Name: "Set-Cookie", Value: "theme=dark"}, {Name: "Set-Cookie", Value: "sid=1; HttpOnly"}}
		inspection := inspect(records, ended(archive.LeftOpen), ended(archive.Cut), ended(archive.Failed), ended(archive.Unanswered), cookies)
		Expect(inspection.ExitCode()).To(Equal(2))
		Expect(inspection.Gaps).To(Equal([]archive.Gap{
			{Kind: "budget", Subject: "height", Detail: "12 of 10 px"},
			{Kind: "unanswered", Subject: "GET " + page + "unanswered"},
			{Kind: "unanswered", Subject: "GET " + page + "unseen"},
			{Kind: "failed", Subject: "GET " + page + "failed"},
			{Kind: "cut", Subject: "GET " + page + "cut"},
			{Kind: "left-open", Subject: "GET " + page + "left-open"},
			{Kind: "blanked-cookie", Subject: "theme"},
			{Kind: "held", Subject: "POST " + page, Detail: "caused by action 4"},
			{Kind: "undetermined", Subject: "closedShadowRoot"},
			{Kind: "dropped", Subject: "transcript.json", Detail: "3 more refusals, held requests or dialogs"},
		}))
	})
})
