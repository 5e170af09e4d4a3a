package archive_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

var _ = Describe("Replace", func() {
	var old *archive.Archive
	BeforeEach(func() { old = published() })
	write := func(fresh string) (bool, error) { return true, os.Rename(published().Dir, fresh) }
	add := func(name string) string {
		path := filepath.Join(old.Dir, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
		Expect(os.WriteFile(path, []byte("mine"), 0o600)).To(Succeed())
		return path
	}

	It("keeps the files that an archive may hold beside its own", func() {
		kept := []string{add(".gitignore"), add(".gitattributes"), add("bodies/.gitkeep")}
		Expect(archive.Replace(old.Dir, write)).To(Succeed())
		Expect(archive.Open(old.Dir)).NotTo(HaveField("RunID", old.RunID))
		for _, path := range kept {
			Expect(os.ReadFile(path)).To(BeEquivalentTo("mine"))
		}
		Expect(os.ReadDir(filepath.Dir(old.Dir))).To(HaveLen(1))
	})

	DescribeTable("refuses to lose", func(name string) {
		path := add(name)
		Expect(archive.Replace(old.Dir, write)).To(MatchError(ContainSubstring("move that out of it")))
		Expect(path).To(BeARegularFile())
	}, EntryDescription("%s"), Entry(nil, "NOTES.md"), Entry(nil, "bodies/logo.png"), Entry(nil, "notes/.gitignore"))

	It("refuses to lose a file that was added meanwhile", func() {
		Expect(archive.Replace(old.Dir, func(fresh string) (bool, error) {
			add("NOTES.md")
			return write(fresh)
		})).To(MatchError(ContainSubstring("NOTES.md")))
	})

	It("mends a damaged archive, through a link that stays", func() {
		add("transcript.json")
		link := newDir()
		Expect(os.Symlink(old.Dir, link)).To(Succeed())
		Expect(archive.Replace(link, write)).To(Succeed())
		Expect(os.Readlink(link)).To(Equal(old.Dir))
		Expect(archive.Open(old.Dir)).NotTo(HaveField("RunID", old.RunID))
	})

	It("puts no archive inside another", func() {
		inner := filepath.Join(old.Dir, "more", "inner")
		Expect(archive.Replace(inner, write)).To(MatchError(ContainSubstring("would break the seal")))
		Expect(archive.Stage(inner)).Error().To(MatchError(ContainSubstring("would break the seal")))
		Expect(archive.Open(old.Dir)).To(HaveField("RunID", old.RunID))
	})
})
