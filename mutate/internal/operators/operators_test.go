package operators_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/mutate/internal/operators"
)

func TestOperators(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "operators")
}

const prelude = `package p
import "errors"
import "sync"
var mu sync.Mutex
var errOdd = errors.New("odd")
const limit = 2 * 3
func save(...any) error
`

var (
	fset     = token.NewFileSet()
	packages = importer.ForCompiler(fset, "gc", nil)
)

func check(source string) (*ast.File, *types.Info) {
	GinkgoHelper()
	file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
	Expect(err).NotTo(HaveOccurred(), source)
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	_, err = (&types.Config{Importer: packages}).Check("p", fset, []*ast.File{file}, info)
	Expect(err).NotTo(HaveOccurred(), source)
	return file, info
}

var _ = DescribeTable("the mutants, which all compile,", func(code string, want ...string) {
	source := prelude + code
	file, info := check(source)
	var got []string
	for _, m := range operators.Mutants(file, info, []byte(source)) {
		check(source[:m.Start] + m.Text + source[m.End:])
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s: %s => %s", m.Operator, source[m.Start:m.End], m.Text)))
	}
	Expect(got).To(ConsistOf(want))
},
	Entry("of a comparison", "func f(a int) bool { return a < limit }", "boundary: < => <=", "negation: < => >="),
	Entry("of a condition with no operator", "func f(a, b bool) { if a {}; if !b {} }", "negation: a => !a", "negation: ! =>"),
	Entry("keep the shape of logic", "func f(a, b, c bool) { _ = a && b && c; _ = a || b || c }",
		"logic: a && b => (a || b)", "logic: && => ||", "logic: || => &&", "logic: a || b || c => (a || b) && c"),
	Entry("of arithmetic, but not of strings", `func f(a int, p *int, s string) { a++; a -= -a**p; s += s + "x" }`,
		"arithmetic: ++ => --", "arithmetic: -= => +=", "arithmetic: - =>", "arithmetic: * => /"),
	Entry("remove calls, but no panic or lock", "func f(a int) { mu.Lock(); defer mu.Unlock(); defer save(a); panic(a) }", "call: defer save(a) =>"),
	Entry("keep a variable used", "func f() { a, b := 1, 2; a = b; save(a, b) }", "call: save(a, b) => _ = a"),
	Entry("keep a type switch's variable used", "func f(a any) { switch v := a.(type) { case int: save(v); default: } }", "call: save(v) => _ = v"),
	Entry("drop an error, but not its call", `func f(a bool) error { return save(a) }; func g() (int, error) { return 0, errors.New("x") }`,
		"error: return save(a) => _ = save(a); return nil", `error: errors.New("x") => nil`),
	Entry("change results", `func f(s string) (string, bool) { return s, true }; func g() int { return 0 }; func h(p *int) any { q := p; return q }`,
		`return: s => ""`, "return: true => false", "return: 0 => 1", "return: return q => _ = q; return nil"),
	Entry("take a raw string whole in a file with CRLF", "func f() string { return `a\r\nb` }", "return: `a\r\nb` => \"\""),
	Entry("leave a type parameter's value", "func f[T any](t T) T { return t }"),
	Entry("of a function in a variable", "var f = func(a int) { a++ }", "arithmetic: ++ => --"),
	Entry("leave what is marked", "//mutate:ignore all\nfunc f(a int) {\na++\n}\nfunc g(a int) {\na++ //mutate:ignore this\na--\n// mutate:ignore next\na += 1\na *= 2\n}",
		"arithmetic: -- => ++", "arithmetic: *= => /="),
)
