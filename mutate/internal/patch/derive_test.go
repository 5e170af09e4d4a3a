package patch

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func derived(file, fixed, broken string) (patches []Patch) {
	GinkgoHelper()
	changes, err := Derive(file, []byte(fixed), []byte(broken), somePackages{})
	Expect(err).NotTo(HaveOccurred())
	for _, change := range changes {
		patches = append(patches, change.Patches...)
	}
	return patches
}

var _ = Describe("a derived patch", func() {
	DescribeTable("is the smallest",
		func(fixed, broken string, want ...string) {
			var got []string
			for _, p := range derived("p.go", inFunction(fixed), inFunction(broken)) {
				got = append(got, p.Find, p.Replace)
			}
			Expect(got).To(HaveExactElements(want))
		},
		Entry("for an operator", "if ok && n >= 50 {\ng()\n}", "if ok && n > 50 {\ng()\n}", "n >= 50", "n > 50"),
		Entry("for an argument", "x := parse(s, 0)", "x := parse(s, 10)", "parse(s, 0)", "parse(s, 10)"),
		Entry("for an added guard", "if x {\n\treturn\n}\ng()", "g()", "if x {\n    return\n}", ""),
		Entry("for a removed statement", "a()\nc()", "a()\nb()\nc()", "a()", "a()\nb()"),
		Entry("that is unique", "g(n >= 1)\nh(n >= 1)", "g(n >= 1)\nh(n > 1)", "h(n >= 1)", "h(n > 1)"),
		Entry("for two places", "g(a + 1)\nx()\nh(b + 1)", "g(a)\nx()\nh(b)", "a + 1", "a", "b + 1", "b"),
		Entry("beside an added statement", "a()\nfor i := 0; i < n; i++ {\nwork(i)\n}", "for i := 0; i <= n; i++ {\nwork(i)\n}", "a()", "", "i < n", "i <= n"),
		Entry("for layout alone", "g(a,\nb) // why", "g(a, b)"),
	)

	It("brings back the declarations and imports that the fix removed", func() {
		broken := "package p\nimport \"os\"\nfunc F() { old() }\nfunc old() { os.Exit(code) }\nconst code = 1\nfunc unrelated() {}"
		fixed := "package p\nfunc F() { g() }"
		p := derived("p.go", fixed, broken)[0]
		rest := Restore(&p, LostFrom([]byte(broken), Declared([]byte(fixed)), somePackages{}))
		Expect(p.Declare).To(Equal("func old() { os.Exit(code) }\n\nconst code = 1"))
		Expect(p.Imports).To(Equal([]string{"os"}))
		Expect(rest).To(HaveLen(1))
	})

	It("can delete a method that the fix added", func() {
		fixed := "package p\nfunc (T) String() string { return \"\" }\nfunc helper() {}"
		Expect(tidy(patched(fixed, derived("p.go", fixed, "package p")...))).To(Equal("package p func helper() {}"))
	})

	// Few distinct lines, so that most of them repeat and must be told apart by their neighbours.
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{
		"a()", "b(1)", "b(1, 2)", "x = y + 1", "x = y - 1", "x, z = y, 1", "return", "return x, z", "_ = T{a: 1, b: 2}", "_ = T{b: 2}",
		"if x > 1 { a() }", "if x > 1 { a(); b(1) } else { a() }", "switch x { case 1, 2: a(); default: }", "switch x { case 1: a() }",
	}), 1, 7)
	DescribeTable("always restores the broken code",
		func(file string, same func(a, b string) bool) {
			for seed := range 400 {
				fixed, broken := inFunction(strings.Join(lines.Example(seed), "\n")), inFunction(strings.Join(lines.Example(seed+1000), "\n"))
				restored := fixed
				if patches := derived(file, fixed, broken); len(patches) > 0 {
					restored = patched(fixed, patches...)
				}
				Expect(same(restored, broken)).To(BeTrue(), "from\n%s\nwanted\n%s\ngot\n%s", fixed, broken, restored)
			}
		},
		Entry("in Go", "p.go", func(a, b string) bool {
			first, err := parseFile([]byte(a))
			second, _ := parseFile([]byte(b))
			return err == nil && equal(first.tree.Decls[0], second.tree.Decls[0])
		}),
		Entry("in text", "p.js", func(a, b string) bool { return a == b }),
	)
})
