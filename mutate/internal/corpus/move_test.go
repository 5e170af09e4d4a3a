package corpus_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
)

var _ = DescribeTable("moving an entry's first patch keeps every other byte", func(before, after string) {
	path := filepath.Join(GinkgoT().TempDir(), "e.yaml")
	Expect(os.WriteFile(path, []byte(before), 0o600)).To(Succeed())
	entry, err := corpus.Parse(path, []byte(before), shop)
	Expect(err).NotTo(HaveOccurred())
	entry.Patches[0].File, entry.Patches[0].In = "ship/b.go", "(*T).G"
	err = corpus.Move(entry, shop)
	Expect(err != nil).To(Equal(before == after), "%v", err)
	Expect(os.ReadFile(path)).To(BeEquivalentTo(after))
},
	Entry("with comments and quotes",
		"# note\nid: e\nwhy: é\nFile:   a.go # here\nin: 'F'\nfind: x\nreplace: y\npackage: .\nexpect: T\n",
		"# note\nid: e\nwhy: é\nFile:   ship/b.go # here\nin: '(*T).G'\nfind: x\nreplace: y\npackage: .\nexpect: T\n"),
	Entry("with a BOM, CRLF and a package that was implied",
		strings.ReplaceAll("\ufefffile: a.go\nid: e\nwhy: w\nin: F\nfind: x\nreplace: y\nexpect: T", "\n", "\r\n"),
		strings.ReplaceAll("\ufefffile: ship/b.go\nid: e\nwhy: w\nin: (*T).G\nfind: x\nreplace: y\npackage: .\nexpect: T", "\n", "\r\n")),
	Entry("as JSON",
		`{"id": "e", "why": "é", "file": "a.go", "in": "F", "find": "x", "replace": "y", "expect": "T"}`,
		`{"id": "e", "why": "é", "file": "ship/b.go", "in": "(*T).G", "find": "x", "replace": "y", "package": ".", "expect": "T"}`),
	Entry("when patches that inherit their place part ways",
		"id: e\nwhy: w\nfile: a.go\nin: F\npatches:\n  - find: x\n    replace: y\n  - find: v\n    replace: w\npackage: .\nexpect: T\n",
		"id: e\nwhy: w\nfile: ship/b.go\nin: (*T).G\npatches:\n  - find: x\n    replace: y\n  - file: a.go\n    in: F\n    find: v\n    replace: w\npackage: .\nexpect: T\n"),
	Entry("and changes nothing if a value is not on one line",
		"id: e\nwhy: w\nfile: >-\n  a.go\nin: F\nfind: x\nreplace: y\nexpect: T\n",
		"id: e\nwhy: w\nfile: >-\n  a.go\nin: F\nfind: x\nreplace: y\nexpect: T\n"),
)
