package source_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/source/sourcemap"
)

func TestSource(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "source")
}

func script(address, code string) *source.File {
	return source.NewFile(address, source.Script, code, nil)
}

// mapped compiles original to code, line for line.
func mapped(address, code, name, original string) *source.File {
	text := fmt.Sprintf(`{"version":3,"sources":[%q],"sourcesContent":[%q],"mappings":"AAAA%s"}`, name, original, strings.Repeat(";AACA", strings.Count(code, "\n")))
	sourceMap, err := sourcemap.Parse([]byte(text), "http://app.test"+address)
	Expect(err).NotTo(HaveOccurred())
	return source.NewFile(address, source.Script, code, sourceMap)
}

// covered runs all of code but the given part, as the script of file.
func covered(file *source.File, code, except string) *source.Coverage {
	ranges := []source.Range{{End: len([]rune(code)), Count: 1}}
	if before, _, found := strings.Cut(code, except); found && except != "" {
		ranges = append(ranges, source.Range{Start: len([]rune(before)), End: len([]rune(before + except))})
	}
	c := &source.Coverage{}
	c.Add([]source.Run{{ID: "1", Address: file.Address, Ranges: ranges}}, func(string) *source.File { return file })
	return c
}

var _ = Describe("Coverage", func() {
	const code = "go('é'); // note\nif (no) { a(); b() }"

	It("counts tokens and not comments, and names what did not run", func() {
		ran, all, unrun := covered(script("/app.js", code), code, "{ a(); b() }").Measure(5)
		Expect([]int{ran, all}).To(Equal([]int{9, 18}))
		Expect(unrun).To(ConsistOf(And(HaveField("Place.File", "app.js"), HaveField("Place.Line", 2), HaveField("Tokens", 9))))
	})

	It("joins as tallies just as it does itself", func() {
		const lines = "a();\nb();\nc();\nd();\ne()"
		parts, file := []string{"", "a();\nb();\nc();", "b();\nc();\nd();", "c();", "e()", lines}, script("/app.js", lines)
		for _, first := range parts {
			for _, second := range parts {
				whole, other := covered(file, lines, first), covered(file, lines, second)
				tally := whole.Tally()
				tally.Merge(other.Tally())
				whole.Merge(other)
				Expect(fmt.Sprint(tally.Measure(5))).To(Equal(fmt.Sprint(whole.Measure(5))), "%q and %q", first, second)
			}
		}
	})

	It("finds a script inside a document with CRLF line ends", func() {
		page := source.NewFile("/", source.Markup, "<script>other()</script>\r\n<script>"+strings.ReplaceAll(code, "\n", "\r\n")+"</script>", nil)
		_, _, unrun := covered(page, code, "{ a(); b() }").Measure(5)
		Expect(unrun).To(ConsistOf(And(HaveField("Place.File", "index.html"), HaveField("Place.Line", 3))))
	})

	DescribeTable("leaves out", func(file func() *source.File) {
		_, all, _ := covered(file(), code, "").Measure(0)
		Expect(all).To(BeZero())
	},
		Entry("another site's script", func() *source.File { return script("https://cdn.test/a.js", code) }),
		Entry("a library by its name", func() *source.File { return script("/js/jquery-3.7.1.min.js", code) }),
		Entry("a library in a bundle", func() *source.File { return mapped("/app.js", code, "../node_modules/x/index.js", code) }),
	)

	It("gives a block again only for a new number of runs", func() {
		file, c, fresh := script("/a.js", "tick()"), &source.Coverage{}, []int{}
		for range 9 {
			blocks, _ := c.Add([]source.Run{{ID: "1", Ranges: []source.Range{{End: 6, Count: 1}}}}, func(string) *source.File { return file })
			fresh = append(fresh, len(blocks))
		}
		Expect(fresh).To(Equal([]int{1, 1, 1, 1, 0, 0, 0, 1, 0}))
	})
})

var _ = DescribeTable("Hints", func(code string, matcher OmegaMatcher) {
	Expect(source.HintsIn([]*source.File{script("/a.js", code)})).To(matcher)
},
	Entry("name keys with their modifiers", `if (e.ctrlKey && e.key === 'k') open()`, HaveField("Keys", ConsistOf("k", "Control+k"))),
	Entry("read a table of key codes", `var map = {38: 0, 87: 0}; on(e => map[e.which])`, HaveField("Keys", ConsistOf("ArrowUp", "w"))),
	Entry("take no key from code that reads none", `if (x === 13 || y === 'Enter') go()`, HaveField("Keys", BeEmpty())),
	Entry("have the widths that are asked about", `if (innerWidth < 600) fold()`, HaveField("Queries", ConsistOf("(width < 600px)"))),
	Entry("have the limits of a length", `const fits = (s, max) => s.length >= 3 && s.length <= max; fits(name, 15); go(7)`, HaveField("Lengths", ConsistOf("3", "15"))),
	Entry("have what is read of the screen and of events", `if (devicePixelRatio > 1 && e.shiftKey) go()`, And(HaveField("Asked", ConsistOf("pixel-ratio")), HaveField("Reads", ConsistOf("shiftKey")))),
	Entry("have what values are compared with", `if (n >= 60 && code === 'SPRING10' && typeof x == 'string') go(7)`,
		And(HaveField("Numbers", ConsistOf("60")), HaveField("Words", ConsistOf("SPRING10")))),
)

var _ = Describe("Changes", func() {
	between := func(before, after *source.File) []source.Change {
		return source.Changes([]*source.File{before}, []*source.File{after})
	}

	It("leave out comments and white space", func() {
		Expect(between(script("/a.js", "let a = 1 / 2, b = /x'/"), script("/a.js", "let a=1/2, // why\n b = /x'/"))).To(BeEmpty())
	})

	DescribeTable("can be undone", func(old, changed string, line int) {
		changes := between(script("/a-1f2e3d.js", old), script("/a-9b8c7d.js", changed))
		Expect(changes).To(ConsistOf(HaveField("Line", line)))
		Expect(source.Apply(changed, changes[0].Undo)).To(Equal(old))
	},
		Entry("a token replaced", "a()\nif (p >= 60) b()", "a()\nif (p > 60) b()", 2),
		Entry("a token removed", "a()\n\nif (!p) b()", "a()\n\nif (p) b()", 3),
		Entry("a line added", "a();\nc();", "a();\nb = 1;\nc();", 2),
	)

	It("are found in the original sources, however unlike the builds are", func() {
		changes := between(mapped("/a.js", "const n = 1\nf(n >= 6)", "webpack://shop/./src/cart.ts", "const n: number = 1\nf(n >= 6)"),
			mapped("/b.js", "var q=1\nz(q>6)", "webpack://shop/./src/cart.ts", "const n: number = 1\nf(n > 6)"))
		Expect(changes).To(ConsistOf(And(HaveField("Place", source.Place{File: "src/cart.ts", Line: 2, Excerpt: "f(n > 6)"}), HaveField("From", ">="))))
	})
})

var _ = It("Faults change one token of the app's own scripts and styles", func() {
	page := source.NewFile("/", source.Markup, `<p>1 < 2</p><style>h1:not(#fff) > a { margin: 8px 0; border-width: 1px; color: #333 }</style><script>'use strict'; if (a < 2) say("hi")</script>`, nil)
	var made []string
	for _, fault := range source.Faults(page) {
		made = append(made, fault.From+" "+fault.To)
	}
	Expect(made).To(ContainElements("8px 4px", "1px 3px", "#333 #f0f", "< <=", "2 3", `"hi" "hix"`))
	Expect(source.Faults(script("/vendor/x.js", "a < 2"))).To(BeEmpty())
})

var _ = It("A change of one token can be undone where only the new build is minified", func() {
	spacious := "if (n >= 6) go()\n" + strings.Repeat("first(); 1;", 300)
	minified := "q>6&&z()\n" + strings.Repeat("first(),1,", 300)
	changes := source.Changes([]*source.File{mapped("/a.js", strings.Replace(spacious, "if (n >= 6) go()", "x", 1), "a.ts", "if (n >= 6) go()\nrest()")},
		[]*source.File{mapped("/a.js", minified, "a.ts", "if (n > 6) go()\nrest()")})
	Expect(changes).To(HaveLen(1))
	Expect(source.Apply(minified, changes[0].Undo)).To(HavePrefix("q>=6&&z()"))
})
