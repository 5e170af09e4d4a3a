package corpus_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/patch"
)

const sample = "id: free\nwhy: Fifty was charged.\nfile: cart/cart.go\nin: Free\nfind: total >= 50\nreplace: total > 50\nexpect: TestFree\n"

var shop = corpus.Module{Root: filepath.FromSlash("/no/such/shop"), Path: "example.com/shop"}

func edited(old, replacement string) []byte {
	return []byte(strings.Replace(sample, old, replacement, 1))
}

func directory(files map[string]string) string {
	dir, err := filepath.EvalSymlinks(GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	for name, text := range files {
		Expect(corpus.Create(filepath.Join(dir, name), []byte(text))).To(Succeed())
	}
	return dir
}

var _ = Describe("an entry", func() {
	It("of version 1 reads and writes as it always did", func() {
		entries, err := corpus.Load("testdata/v1", shop)
		Expect(err).NotTo(HaveOccurred())
		Expect(entries[0].Patches).To(Equal([]patch.Patch{
			{
				File: "cart/cart.go", In: "(*Cart).Total", Find: "if c.discounted {\n    return sum\n}", Replace: "jitter()",
				Imports: []string{"math/rand"}, Declare: "func jitter() { rand.Int() }",
			},
			{File: "web/cart.js", Find: "send({ discounted: true })"},
		}))
		frozen, err := os.ReadFile(entries[0].Path)
		Expect(err).NotTo(HaveOccurred())
		Expect(corpus.Format(entries[0])).To(BeEquivalentTo(strings.ReplaceAll(string(frozen), "\r", "")))
	})

	DescribeTable("reads the same", func(data []byte) {
		clean, err := corpus.Parse("e.yaml", []byte(sample), shop)
		Expect(err).NotTo(HaveOccurred())
		Expect(clean.Package).To(Equal("./cart"))
		Expect(corpus.Parse("e.yaml", data, shop)).To(Equal(clean))
	},
		Entry("with a BOM and CRLF", []byte("\ufeff"+strings.ReplaceAll(sample, "\n", "\r\n"))),
		Entry("with capitals in a key", edited("find:", "Find:")),
		Entry("with backslashes", edited("cart/cart.go", `.\cart\cart.go`)),
		Entry("with a bare package", []byte(sample+"package: cart/")),
		Entry("with an import path", []byte(sample+"package: example.com/shop/cart")),
		Entry("as a list of one", edited("find: total >= 50\nreplace:", "patches:\n- find: total >= 50\n  replace:")),
	)

	DescribeTable("is refused", func(data []byte, want string) {
		Expect(corpus.Parse("e.yaml", data, shop)).Error().To(MatchError(HavePrefix(want)))
	},
		Entry("with an unknown key", edited("replace", "replce"), `e.yaml:6: the key "replce" is unknown in an entry; did you mean replace?`),
		Entry("with a key twice", []byte(sample+"find: x"), `e.yaml:8: find is given twice`),
		Entry("without replace", edited("replace: total > 50\n", ""), "e.yaml:5: replace is missing"),
		Entry("without expect", edited("TestFree", ""), "e.yaml:7: expect is missing"),
		Entry("without in", edited("in: Free\n", ""), "e.yaml:1: in is missing"),
		Entry("when newer", []byte("version: 2\nnovel: key\n"+sample), "e.yaml:1: version 2 is newer"),
		Entry("when empty", []byte("# nothing\n"), "e.yaml:1: the file is empty"),
		Entry("when a list", []byte("- a\n"), "e.yaml:1: an entry must be `key: value`"),
		Entry("with two documents", []byte(sample+"---\n"+sample), "e.yaml:8: a second YAML document"),
		Entry("with broken YAML", edited("total > 50", "T{a: 1}"), "e.yaml:6: not valid YAML"),
		Entry("with code that YAML takes for an alias", edited("total > 50", "*p"), "e.yaml:6: not valid YAML"),
		Entry("with code that YAML takes for a tag", edited("total > 50", "!ok"), "e.yaml:6: YAML does not read the value of replace as plain text"),
		Entry("with code that YAML takes for an anchor", edited("total > 50", "&cart"), "e.yaml:6: YAML does not read"),
		Entry("with a no-break space", edited("in: ", "in:\u00a0"), "e.yaml:4: not valid YAML (could not find expected ':'); a no-break space"),
		Entry("with half a statement", edited("total >= 50", "if total >= 50 {"), "e.yaml:5: find is not whole Go"),
		Entry("with a path for an id", edited("free", "../free"), `e.yaml:1: id "../free" must be`),
		Entry("with a file above the module", edited("cart/", "cart/../../"), `e.yaml:3: file "cart/../../cart.go" is outside the module`),
		Entry("with an absolute file", edited("cart/", "/"), `e.yaml:3: file "/cart.go" is outside`),
		Entry("with a package above the module", []byte(sample+"package: ../other"), `e.yaml:8: package "../other" is outside`),
		Entry("with a pattern for a package", []byte(sample+"package: ./..."), "e.yaml:8: package must be the one directory"),
		Entry("with a declaration in a text file", edited("cart.go", "cart.js"), "e.yaml:4: in is for Go files"),
	)

	It("cannot leave the module through a link", func() {
		root := directory(nil)
		Expect(os.Symlink(directory(map[string]string{"cart.go": ""}), filepath.Join(root, "cart"))).To(Succeed())
		Expect(corpus.Parse("e.yaml", []byte(sample), corpus.Module{Root: root})).Error().To(MatchError(ContainSubstring("outside the module")))
	})

	It("never replaces a file", func() {
		path := filepath.Join(directory(map[string]string{"e.yaml": "mine"}), "e.yaml")
		Expect(corpus.Create(path, nil)).To(MatchError(os.ErrExist))
		Expect(os.ReadFile(path)).To(BeEquivalentTo("mine"))
	})
})

var _ = Describe("a corpus", func() {
	It("holds every YAML file under its directory, by id", func() {
		dir := directory(map[string]string{"a.YAML": string(edited("free", "z")), "more/b.yml": sample, "README.md": "x", "._a.yaml": "\x00"})
		Expect(corpus.Load(dir, shop)).To(HaveExactElements(HaveField("ID", "free"), HaveField("ID", "z")))
	})

	It("is refused when empty or missing", func() {
		Expect(corpus.Load(directory(nil), shop)).Error().To(MatchError(corpus.ErrEmpty))
		Expect(corpus.Load("no-such-directory", shop)).Error().To(MatchError(corpus.ErrEmpty))
	})

	It("is refused with a duplicate id", func() {
		Expect(corpus.Load(directory(map[string]string{"a.yaml": sample, "b.yaml": "\n" + sample}), shop)).Error().
			To(MatchError(MatchRegexp(`b.yaml:2: duplicate id "free", also at .*a.yaml:1`)))
	})

	It("is refused with every bad file named", func() {
		Expect(corpus.Load(directory(map[string]string{"a.yaml": "", "b.yaml": strings.Repeat("#", 1<<20+1), "c.yaml": sample}), shop)).Error().
			To(MatchError(MatchRegexp(`a.yaml:1: .*\n.*b.yaml:1: .*at most 1 MiB$`)))
	})
})

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("id: a\nwhy: b\nexpect: c\npatches:\n- {file: a.js, find: \" x\\n\\ty\", replace: ~}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entry, err := corpus.Parse("e.yaml", data, shop)
		if err != nil {
			return
		}
		written, err := corpus.Format(entry)
		if err != nil {
			t.Fatal(err)
		}
		again, err := corpus.Parse("e.yaml", written, shop)
		if err != nil || !reflect.DeepEqual(again.Patches, entry.Patches) {
			t.Fatalf("wrote %q, and read back %q, %v", entry.Patches, again.Patches, err)
		}
	})
}
