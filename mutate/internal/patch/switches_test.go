package patch_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/mutate/internal/patch"
)

const switchable = `package main

import "runtime"

const limit = 3

type truth bool

func line() int { _, _, n, _ := runtime.Caller(1); return n }

func named(a int) (n, seen int) {
	defer func() { seen = n }()
	b, n := a+1, a*2
	return n + b, 0
}

func labeled() (n int) {
outer:
	for i := 0; i < 5; i++ {
		for {
			if n += 10; truth(i >= 2) {
				break outer
			}
			continue outer
		}
	}
	return n
}

func falls(a int) (s string) {
	switch {
	case a < 1:
		s += "low"
		fallthrough
	case a < 2:
		s += "mid"
	}
	return s
}

func recovers(out *string) {
	value := recover()
	*out = value.(string) + "!"
}

func panics() (s string) {
	defer recovers(&s)
	panic("lost")
}

func all() []any {
	n, seen := named(5)
	return []any{n, seen, labeled(), falls(0), panics(), line()}
}
`

func mutantOf(number int, findAndReplace ...string) patch.Mutant {
	mutant := patch.Mutant{Number: number}
	for i := 0; i < len(findAndReplace); i += 2 {
		Expect(strings.Count(switchable, findAndReplace[i])).To(Equal(1))
		start := strings.Index(switchable, findAndReplace[i])
		mutant.Edits = append(mutant.Edits, patch.Edit{Span: patch.Span{Start: start, End: start + len(findAndReplace[i])}, Text: findAndReplace[i+1]})
	}
	return mutant
}

var _ = Describe("switched source", func() {
	It("behaves as the original, and as each mutant when that is on", func() {
		switched, refused := patch.Switch([]byte(switchable), []patch.Mutant{
			mutantOf(1, "a*2", "a*3"),
			mutantOf(2, "i >= 2", "i >= 3"),
			mutantOf(3, "i++", "i += 2"),
			mutantOf(4, "fallthrough", ""),
			mutantOf(5, "a < 1", "a < 0"),
			mutantOf(6, "recover()", `recover().(string) + "?"`, "value.(string)", "value"),
			mutantOf(7, "defer func() { seen = n }()", "", `"mid"`, `"high"`),
			mutantOf(8, "named(5)", "named(6)"),
			mutantOf(9, "limit = 3", "limit = 4"),
		}, "example.com/m/on")
		Expect(refused).To(Equal([]int{9}))

		dir := GinkgoT().TempDir()
		Expect(os.Mkdir(filepath.Join(dir, "on"), 0o700)).To(Succeed())
		for name, text := range map[string]string{
			"go.mod":   "module example.com/m\ngo 1.24",
			"all.go":   string(switched),
			"on/on.go": "package on; var Active int; func On(n int) bool { return n == Active }; func Loop() {}",
			"main.go":  `package main; import ("fmt"; "example.com/m/on"); func main() { for on.Active = range 9 { fmt.Println(all()) } }`,
		} {
			Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
		}
		output, err := exec.Command("go", "run", "-C", dir, ".").CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
		line := strings.Count(switchable, "\n") - 1
		Expect(strings.ReplaceAll(string(output), fmt.Sprintf(" %d]", line), "]")).To(Equal(`[16 16 30 lowmid lost!]
[21 21 30 lowmid lost!]
[16 16 40 lowmid lost!]
[16 16 20 lowmid lost!]
[16 16 30 low lost!]
[16 16 30 mid lost!]
[16 16 30 lowmid lost?!]
[16 0 30 lowhigh lost!]
[19 19 30 lowmid lost!]
`))
	})

	It("traces an offset to the mutant whose copy holds it", func() {
		switched, _ := patch.Switch([]byte(switchable), []patch.Mutant{mutantOf(12, `"low"`, "missing")}, "on")
		Expect(patch.MutantAt(switched, strings.Index(string(switched), "missing"))).To(Equal(12))
		Expect(patch.MutantAt(switched, strings.Index(string(switched), `"low"`))).To(BeZero())
	})
})
