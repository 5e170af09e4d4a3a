package gatereport

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
)

// maxAnnotations is as many errors as GitHub shows for one step.
const maxAnnotations = 10

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations writes a GitHub Actions error for each cause, on its line. repo is the checkout, and dir the project's folder in it.
func Annotations(w io.Writer, repo fs.FS, dir string, reports ...*gate.Report) error {
	var out strings.Builder
	var written []string
	for _, r := range reports {
		for i, c := range Causes(r) {
			if len(written) == maxAnnotations || slices.Contains(written, causeLine(c)) {
				continue
			}
			written = append(written, causeLine(c))
			properties := "title=clonegate"
			if s := c.Source; s != nil {
				file := escapeProperty.Replace(display.Plain(locate(repo, dir, s)))
				properties = fmt.Sprintf("file=%s,line=%d,title=clonegate (%s)", file, s.Line, proofOf(s))
			}
			fmt.Fprintf(&out, "::error %s::%s\n", properties, escapeMessage.Replace(strings.TrimSpace(CauseText(r, i+1, c))))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// locate gives a source's path from the top of the repo. A page knows only its end, so the file must also hold the line.
func locate(repo fs.FS, dir string, s *gate.Source) string {
	const maxEntries = 200_000
	holdsLine := func(name string) bool {
		content, err := fs.ReadFile(repo, name)
		lines := strings.Split(string(content), "\n")
		return err == nil && s.Line >= 1 && s.Line <= len(lines) && strings.Contains(lines[s.Line-1], strings.Trim(s.Excerpt, "… \t"))
	}
	likely := path.Join(dir, s.File)
	if holdsLine(likely) {
		return likely
	}
	var found string
	entries := 0
	_ = fs.WalkDir(repo, ".", func(name string, entry fs.DirEntry, err error) error {
		entries++
		switch {
		case err != nil:
			return fs.SkipDir
		case entries > maxEntries:
			return fs.SkipAll
		case entry.IsDir() && name != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.HasSuffix("/"+name, "/"+s.File) && holdsLine(name) && (found == "" || isBuilt(found) && !isBuilt(name)):
			found = name
		}
		return nil
	})
	return cmp.Or(found, likely)
}

// isBuilt is true in the folders into which a build copies static files.
func isBuilt(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "dist" || part == "build" || part == "out" })
}
