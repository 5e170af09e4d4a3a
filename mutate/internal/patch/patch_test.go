package patch

import (
	"errors"
	"go/format"
	"path"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// somePackages knows strings and errors, and names a package after the end of its path.
type somePackages struct{}

func (somePackages) Name(importPath string) string { return path.Base(importPath) }

func (somePackages) Find(name string, _ []string) string {
	return map[string]string{"strings": "strings", "errors": "errors"}[name]
}

func tidy(source string) string {
	GinkgoHelper()
	formatted, err := format.Source([]byte(source))
	Expect(err).NotTo(HaveOccurred(), source)
	return strings.Join(strings.Fields(string(formatted)), " ")
}

func inFunction(body string) string { return "package p\nfunc F() {\n" + body + "\n}\n" }

func applyTo(source string, patches ...Patch) (Result, error) {
	for i := range patches {
		if patches[i].File == "" {
			patches[i].File = "p.go"
		}
	}
	return Apply([]byte(source), patches, somePackages{})
}

func patched(source string, patches ...Patch) string {
	GinkgoHelper()
	result, err := applyTo(source, patches...)
	Expect(err).NotTo(HaveOccurred())
	return string(result.Source)
}

func mismatch(source string, patches ...Patch) *Mismatch {
	GinkgoHelper()
	_, err := applyTo(source, patches...)
	found, ok := errors.AsType[*Mismatch](err)
	Expect(ok).To(BeTrue(), "expected a mismatch, got %v", err)
	return found
}

var _ = Describe("a Go patch", func() {
	DescribeTable("replaces",
		func(body, find, replace, want string) {
			Expect(tidy(patched(inFunction(body), Patch{In: "F", Find: find, Replace: replace}))).To(Equal(tidy(inFunction(want))))
		},
		Entry("an expression", "return total >= 50", "total >= 50", "total > 50", "return total > 50"),
		Entry("across layout and comments", "g(a, // first\n/* then */ b,\n)", "g(a,b)", "g(b, a)", "g(b, a)"),
		Entry("through spare parentheses", "return (a) && (b < 1)", "a && b < 1", "a", "return a"),
		Entry("a literal spelt otherwise", "g(1_000, `x`)", `g(0x3e8, "x")`, "g()", "g()"),
		Entry("code, not comments or strings", "// a > b\ng(\"a > b\", a > b)", "a > b", "b", "// a > b\ng(\"a > b\", b)"),
		Entry("a run of statements", "a()\nb()\n\nc()\nd()", "b(); c()", "c()\nb()", "a()\nc()\nb()\nd()"),
		Entry("a call by statements", "a()", "a()", "if x {\na()\n}", "if x {\na()\n}"),
		Entry("statements by nothing", "a()\nif x {\nreturn\n}\nb()", "if x { return }", "", "a()\nb()"),
		Entry("an element by nothing", "_ = T{a: 1, b: 2}", "a: 1", "", "_ = T{b: 2}"),
		Entry("a case clause", "switch {\ncase a:\ng()\ncase b:\n}", "case a: g()", "", "switch {\ncase b:\n}"),
		Entry("a select clause", "select {\ncase x := <-a:\ncase <-b:\n}", "case x := <-a:", "", "select {\ncase <-b:\n}"),
		Entry("an if's first statement", "if x := g(); x {\n}", "x := g()", "x := h()", "if x := h(); x {\n}"),
		Entry("a looser operand in parentheses", "return a && b", "b", "b || c", "return a && (b || c)"),
		Entry("a right operand in parentheses", "return a - b", "b", "b - c", "return a - (b - c)"),
		Entry("a negated operand in parentheses", "return !a", "a", "a == b", "return !(a == b)"),
		Entry("a receiver in parentheses", "return p.x", "p", "*q", "return (*q).x"),
		Entry("without fusing operators", "g(a-b)", "b", "-b", "g(a - (-b))"),
		Entry("without commenting out the line", "g(a, b)", "a", "c // the bug", "g(c, b)"),
		Entry("a raw string with CRLF in it", "g(`a\r\nb\r\n`)", "`a\nb\n`", "c", "g(c)"),
	)

	DescribeTable("does not match",
		func(body, find string) {
			Expect(mismatch(inFunction(body), Patch{In: "F", Find: find}).Reason).To(Equal("find matches nothing in F"))
		},
		Entry("another operator", "return a >= b", "a > b"),
		Entry("part of a number", "return a >= 500", "a >= 50"),
		Entry("across precedence", "return a + b*c", "a + b"),
		Entry("the other end of a slice", "return x[a:]", "x[:a]"),
		Entry("a spread call", "g(xs...)", "g(xs)"),
		Entry("a definition for an assignment", "a := 1", "a = 1"),
		Entry("statements that are apart", "a()\nb()\nc()", "a(); c()"),
	)

	const declarations = `package p
const ( low = 1; high = 9 )
var limit = 3
type Set[T any] struct { items []T; size int }
func Add() int { return 7 }
func (s *Set[T]) Add() int { return 7 }
func (p Pair[K, V]) Add() int { return 7 }
`
	DescribeTable("finds the declaration",
		func(in, find, replace, want string, changesAPI bool) {
			result, err := applyTo(declarations, Patch{In: in, Find: find, Replace: replace})
			Expect(err).NotTo(HaveOccurred())
			Expect(string(result.Source)).To(ContainSubstring(want))
			Expect(result.ChangesAPI).To(Equal(changesAPI))
		},
		Entry("of a function", "Add", "7", "8", "func Add() int { return 8", false),
		Entry("of a generic method", "(*Set[T]).Add", "7", "8", "Set[T]) Add() int { return 8", false),
		Entry("of a method named plainly", "Pair.Add", "7", "8", "V]) Add() int { return 8", false),
		Entry("of a signature", "Add", "int", "uint", "func Add() uint", true),
		Entry("of a constant in a group", "high", "9", "8", "high = 8", false),
		Entry("of a whole variable", "limit", "var limit = 3", "var limit = 4", "var limit = 4", true),
		Entry("of a field", "Set", "size int", "size int8", "size int8 }", true),
	)

	It("refuses to choose between matches", func() {
		found := mismatch(inFunction("g(a)\ng(a)"), Patch{In: "F", Find: "g(a)"})
		Expect(found.Reason).To(HavePrefix("find matches 2 times in F"))
		Expect(found.Candidates).To(Equal([]Candidate{{3, "F", "g(a)"}, {4, "F", "g(a)"}}))
	})

	It("shows the nearest code", func() {
		found := mismatch(inFunction("log(total)\nreturn total >= 60 && member"), Patch{In: "F", Find: "total >= 50"})
		Expect(found.Candidates).To(Equal([]Candidate{{4, "F", "total >= 60"}}))
	})

	It("shows where the code went when its declaration is gone", func() {
		found := mismatch(inFunction("return total >= 50"), Patch{In: "Free", Find: "total >= 50"})
		Expect(*found).To(Equal(Mismatch{"p.go does not declare Free", []Candidate{{3, "F", "total >= 50"}}}))
	})

	It("refuses to change nothing", func() {
		Expect(mismatch(inFunction("g(a)"), Patch{In: "F", Find: "g(a)", Replace: "g( a )"})).To(MatchError(ContainSubstring("changes nothing")))
	})

	It("matches each patch against the unpatched file", func() {
		Expect(patched(inFunction("g(a, b)"), Patch{In: "F", Find: "b", Replace: "a"}, Patch{In: "F", Find: "a", Replace: "b"})).To(Equal(inFunction("g(b, a)")))
	})

	It("refuses patches that overlap", func() {
		Expect(mismatch(inFunction("g(a)"), Patch{In: "F", Find: "g(a)"}, Patch{In: "F", Find: "a"})).To(MatchError(ContainSubstring("overlap on line 3")))
	})

	It("blanks the imports it orphans and adds those it needs", func() {
		source := "package p\nimport (\n\"fmt\"\nstr \"strconv\"\n\"os\"\n)\nfunc F(errors T) { g(fmt.Sprint(str.Itoa(1)), os.Args) }"
		Expect(patched(source, Patch{
			In: "F", Find: "fmt.Sprint(str.Itoa(1))", Replace: "h(strings.ToUpper(errors.Text), r.Int())",
			Imports: []string{"r math/rand", "unused/path"}, Declare: "func h() {}",
		})).To(Equal("package p; import r \"math/rand\"; import strings \"strings\"\nimport (\n_ \"fmt\"\n_ \"strconv\"\n\"os\"\n)\n" +
			"func F(errors T) { g(h(strings.ToUpper(errors.Text), r.Int()), os.Args) }\nfunc h() {}\n"))
	})
})

var _ = Describe("a text patch", func() {
	It("follows the file's line endings", func() {
		Expect(patched("a\r\nb\r\nc\r\n", Patch{File: "p.js", Find: "a\nb", Replace: "b\na"})).To(Equal("b\r\na\r\nc\r\n"))
	})

	It("refuses to choose between matches", func() {
		Expect(mismatch("x\naaa\n", Patch{File: "p.js", Find: "aa"}).Candidates).To(HaveLen(2))
	})

	It("is exact, and shows the nearest line", func() {
		Expect(mismatch("let a;\nif (n >= 50) go();\n", Patch{File: "p.js", Find: "n>=50"}).Candidates).To(Equal([]Candidate{{Line: 2, Text: "if (n >= 50) go();"}}))
	})
})

func FuzzApply(f *testing.F) {
	f.Add("if a > b {\nreturn `x`\n}", "a > b", "a >= b")
	f.Add("switch {\ncase a:\n}", "case a:", "} else {")
	f.Add("g(T{a: 1}, fmt.X)", "fmt.X", "strings.Y")
	f.Fuzz(func(t *testing.T, body, find, replace string) {
		source := inFunction(body)
		result, err := applyTo(source, Patch{In: "F", Find: find, Replace: replace})
		if err == nil && (result.Edits[0].Start >= result.Edits[0].End || result.Edits[0].End > len(source)) {
			t.Fatalf("matched %v in %d bytes", result.Edits[0], len(source))
		}
	})
}
