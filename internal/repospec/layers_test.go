package repospec

import (
	"os"
	"path"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// layers gives the row of each package in the architecture's first table, so that the page cannot drift from the code.
func layers() map[string]int {
	page := string(must(os.ReadFile(root + "docs/architecture.md")))
	_, table, _ := strings.Cut(page, "| Package |")
	table, _, _ = strings.Cut(table, "\n\n")
	quoted, rows := regexp.MustCompile("`([^`]+)`"), map[string]int{}
	for row, line := range strings.Split(table, "\n")[1:] {
		for _, name := range quoted.FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
			rows[name[1]] = row
		}
	}
	return rows
}

// rowOf puts a package that is not listed in the row of the nearest listed one above its directory. It is 0 if there is none.
func rowOf(rows map[string]int, dir string) int {
	for rows[dir] == 0 && dir != "." {
		dir = path.Dir(dir)
	}
	return rows[dir]
}

var _ = Describe("The table of packages", func() {
	It("has a row for every package, and names no other", func() {
		rows := layers()
		var unlisted []string
		for _, p := range ours() {
			if rowOf(rows, dirOf(p.PkgPath)) == 0 {
				unlisted = append(unlisted, p.PkgPath)
			}
		}
		Expect(unlisted).To(BeEmpty(), "add each to the table in docs/architecture.md")
		for dir := range rows {
			Expect(root + dir).To(BeADirectory())
		}
	})

	It("has no import that points up", func() {
		rows := layers()
		var upward []string
		for _, p := range ours() {
			for imported := range p.Imports {
				from, to := dirOf(p.PkgPath), dirOf(imported)
				if to != imported && rowOf(rows, to) < rowOf(rows, from) {
					upward = append(upward, from+" imports "+to)
				}
			}
		}
		Expect(upward).To(BeEmpty(), "move what both need to a lower row of docs/architecture.md")
	})
})

var _ = It("A user's suite compiles nothing of the dossier", func() {
	imports := map[string][]string{}
	for _, p := range ours() {
		for imported := range p.Imports {
			imports[dirOf(p.PkgPath)] = append(imports[dirOf(p.PkgPath)], dirOf(imported))
		}
	}
	for queue := []string{"gate/gatetest", "matchers", "reports"}; len(queue) > 0; queue = queue[1:] {
		Expect(imports[queue[0]]).NotTo(ContainElement(HavePrefix("dossier")), "%s would bring in the dossier's C parser", queue[0])
		queue = append(queue, imports[queue[0]]...)
		delete(imports, queue[0])
	}
})
