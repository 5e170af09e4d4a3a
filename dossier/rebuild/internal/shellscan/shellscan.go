// Package shellscan tells which paths a shell command would write, without running it.
//
// It follows variables, loops, cd, pipes, nested shells and inline scripts. It does not
// look inside other programs: what `npm run x` or `node file.js` writes is not seen.
package shellscan

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Write is a path that a command would create, change or remove, with everything below it.
type Write struct {
	// Path is absolute but not cleaned, since ".." after a symlink is not lexical.
	// It is empty when the command computes its target in a way that cannot be followed,
	// and holds Unknown where it computes a part.
	Path string
	// By names the program or the redirection.
	By string
	// Shallow marks a write that leaves a directory's contents alone, such as mkdir.
	Shallow bool
}

// Unknown stands for text that only running the command would tell.
const Unknown = "\uE000"

// Scan returns the writes of command, run in dir with the NAME=value pairs of environ.
func Scan(command, dir string, environ []string) ([]Write, error) {
	root := &shell{
		scan: &scan{links: map[string]string{}, written: map[string]string{}, defaulted: map[string]bool{}},
		dirs: []string{dir}, vars: map[string][]string{}, funcs: map[string]*syntax.Stmt{},
	}
	for _, pair := range environ {
		if name, value, ok := strings.Cut(pair, "="); ok && name != "IFS" {
			root.vars[name] = []string{value}
		}
	}
	root.script(command, Unknown)
	return root.writes, root.err
}

// scan is what all the shells of one command share.
type scan struct {
	writes    []Write
	links     map[string]string // symlinks that the command itself makes
	written   map[string]string // files that it creates, with their text
	defaulted map[string]bool   // variables that it reads as ${NAME:-default}
	depth     int
	steps     int
	bytes     int
	err       error
}

// shell is the state that a subshell copies.
type shell struct {
	*scan
	dirs  []string // every directory that the shell may be in
	stack [][]string
	vars  map[string][]string
	funcs map[string]*syntax.Stmt
	// hidden holds the values that the running function's local variables replace.
	hidden map[string][]string
}

func (s *shell) subshell() *shell {
	return &shell{s.scan, s.dirs, slices.Clone(s.stack), maps.Clone(s.vars), maps.Clone(s.funcs), s.hidden}
}

// script scans source, and returns what it prints, as every method that takes stdin does.
func (s *shell) script(source, stdin string) string {
	if s.err == nil {
		s.err = parsable(source)
	}
	if s.err != nil {
		return Unknown
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		s.err = fmt.Errorf("it does not parse as shell: %w", err)
		return Unknown
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok && param.Exp != nil && param.Param != nil {
			switch param.Exp.Op {
			case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
				s.defaulted[param.Param.Value] = true
			}
		}
		return true
	})
	return s.statements(file.Stmts, stdin)
}

func (s *shell) statements(list []*syntax.Stmt, stdin string) string {
	var out strings.Builder
	for _, stmt := range list {
		out.WriteString(s.statement(stmt, stdin))
	}
	return out.String()
}

func (s *shell) statement(stmt *syntax.Stmt, stdin string) string {
	s.depth++
	defer func() { s.depth-- }()
	if s.steps++; s.steps > maxSteps {
		s.err = errTooLong
	} else if s.depth > maxDepth {
		s.err = errTooDeep
	}
	if s.err != nil {
		return Unknown
	}
	if stmt.Background {
		s = s.subshell()
	}
	var outputs []string
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = s.document(redirect)
		case syntax.WordHdoc:
			stdin = s.literal(redirect.Word) + "\n"
		case syntax.RdrIn:
			stdin = s.read(s.literal(redirect.Word))
		case syntax.DplIn:
		default:
			for _, target := range s.fields(redirect.Word) {
				if redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == "" {
					continue
				}
				s.write("the redirection "+redirect.Op.String(), target)
				outputs = append(outputs, s.locate(target)...)
			}
		}
	}
	out := s.counted(s.command(stmt.Cmd, stdin))
	for _, path := range outputs {
		s.written[filepath.Clean(path)] += out
	}
	return out
}

func (s *shell) command(command syntax.Command, stdin string) string {
	switch node := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return s.call(node, stdin)
	case *syntax.Block:
		return s.statements(node.Stmts, stdin)
	case *syntax.Subshell:
		return s.subshell().statements(node.Stmts, stdin)
	case *syntax.BinaryCmd:
		return s.binary(node, stdin)
	case *syntax.IfClause:
		out := s.statements(node.Cond, stdin)
		if len(node.Cond) == 0 {
			return s.statements(node.Then, stdin)
		}
		branch := s.subshell()
		out += branch.statements(node.Then, stdin)
		if node.Else != nil {
			out += s.command(node.Else, stdin)
		}
		s.mayBe(branch)
		return out
	case *syntax.ForClause:
		return s.forLoop(node, stdin)
	case *syntax.WhileClause:
		// `while read` takes a line a turn.
		var out strings.Builder
		for _, line := range strings.Split(strings.TrimSuffix(stdin, "\n"), "\n") {
			s.statements(node.Cond, line)
			out.WriteString(s.statements(node.Do, Unknown))
		}
		return out.String()
	case *syntax.CaseClause:
		s.literal(node.Word)
		before := s.subshell()
		for _, item := range node.Items {
			branch := before.subshell()
			branch.statements(item.Stmts, stdin)
			s.mayBe(branch)
		}
		return Unknown
	case *syntax.FuncDecl:
		if node.Name != nil {
			s.funcs[node.Name.Value] = node.Body
		}
	case *syntax.DeclClause:
		for _, arg := range node.Args {
			if node.Variant.Value == "local" && arg.Name != nil && s.hidden != nil && s.hidden[arg.Name.Value] == nil {
				s.hidden[arg.Name.Value] = s.vars[arg.Name.Value]
			}
		}
		s.assign(node.Args)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return s.statement(node.Stmt, stdin)
		}
	default:
		s.nested(node)
	}
	return ""
}

// nested scans the commands that are substituted anywhere under node.
func (s *shell) nested(node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if ok {
			s.subshell().statement(stmt, Unknown)
		}
		return !ok
	})
}

func (s *shell) binary(node *syntax.BinaryCmd, stdin string) string {
	if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
		return s.subshell().statement(node.Y, s.subshell().statement(node.X, stdin))
	}
	out := s.statement(node.X, stdin)
	if node.Op != syntax.OrStmt && !isCondition(node.X) {
		return out + s.statement(node.Y, stdin)
	}
	branch := s.subshell()
	out += branch.statement(node.Y, stdin)
	s.mayBe(branch)
	return out
}

// isCondition reports whether a statement is there to fail at times. Others are taken to succeed.
func isCondition(stmt *syntax.Stmt) bool {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return stmt.Negated || slices.Contains([]string{"false", "test", "[", "grep"}, call.Args[0].Lit())
	}
	_, isTest := stmt.Cmd.(*syntax.TestClause)
	return isTest
}

func (s *shell) forLoop(node *syntax.ForClause, stdin string) string {
	words, ok := node.Loop.(*syntax.WordIter)
	if !ok {
		s.nested(node.Loop)
		return s.statements(node.Do, stdin)
	}
	values := s.fields(words.Items...)
	if !words.InPos.IsValid() {
		values = s.vars["@"]
	}
	var out strings.Builder
	for _, value := range values {
		s.vars[words.Name.Value] = []string{value}
		out.WriteString(s.statements(node.Do, stdin))
	}
	return out.String()
}

// mayBe joins a branch that may have run. A variable on which the two disagree could hold anything.
func (s *shell) mayBe(branch *shell) {
	s.mayBeIn(branch.dirs)
	maps.Copy(s.funcs, branch.funcs)
	for name, values := range branch.vars {
		if own, set := s.vars[name]; set && !slices.Equal(own, values) {
			values = []string{Unknown}
		}
		s.vars[name] = values
	}
}

func (s *shell) mayBeIn(dirs []string) {
	s.dirs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.dirs, dirs))))
	if len(s.dirs) > maxDirs {
		s.dirs = []string{Unknown}
	}
}

func (s *shell) changeDir(target string) {
	before := s.dirs
	if target == "-" {
		target = s.variable("OLDPWD").String()
	}
	s.vars["OLDPWD"] = before[:1]
	s.dirs = s.locate(target)
	for i, dir := range s.dirs {
		if strings.HasPrefix(dir, Unknown) {
			continue
		}
		s.dirs[i] = filepath.Clean(dir)
		made := slices.ContainsFunc(s.writes, func(w Write) bool {
			return strings.HasPrefix(filepath.Clean(w.Path), filepath.Clean(dir))
		})
		if _, err := os.Stat(dir); err != nil && !made && !strings.Contains(dir, Unknown) {
			defer s.mayBeIn(before) // The cd fails, and what follows runs where the shell was.
		}
	}
}

// locate returns the absolute paths that path may name.
func (s *shell) locate(path string) []string {
	paths := []string{path}
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, Unknown) {
		paths = nil
		for _, dir := range s.dirs {
			paths = append(paths, dir+"/"+path)
		}
	}
	for i := range paths {
		for range min(len(s.links), maxLinks) {
			for link, target := range s.links {
				if rest, ok := strings.CutPrefix(filepath.Clean(paths[i])+"/", link+"/"); ok {
					paths[i] = s.counted(target + "/" + rest)
				}
			}
		}
	}
	return paths
}

func (s *shell) write(by string, targets ...string) { s.record(by, false, targets) }

func (s *shell) record(by string, shallow bool, targets []string) {
	for _, target := range targets {
		if len(s.writes) > maxSteps {
			s.err = errTooLong
		}
		if target == "" || s.err != nil {
			continue
		}
		for _, path := range s.locate(target) {
			if strings.HasPrefix(path, Unknown) {
				path = ""
			}
			s.writes = append(s.writes, Write{path, by, shallow})
		}
	}
}

// read returns a small file's text as the command would find it.
func (s *shell) read(name string) string {
	path := s.locate(name)[0]
	if text, ok := s.written[filepath.Clean(path)]; ok {
		return s.counted(text)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return Unknown
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return Unknown
	}
	return s.counted(string(text))
}

func (s *shell) isDir(name string) bool {
	info, err := os.Stat(s.locate(name)[0])
	return strings.HasSuffix(name, "/") || err == nil && info.IsDir()
}
