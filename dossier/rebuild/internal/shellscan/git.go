package shellscan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (s *shell) git(args []string, stdin string) string {
	global := parseLeading(args, "-C -c --git-dir --work-tree")
	s = s.subshell()
	for _, dir := range global.values("-C --work-tree") {
		s.changeDir(dir)
	}
	verb, args := first(global.operands, ""), rest(global.operands)
	parsed := parse(args, "-m --message -b -B -c -C --source -e --exclude --output --orphan --directory")
	by, paths := "git "+verb, s.pathspecs(parsed.operands)
	s.write(by, parsed.values("--output")...)
	for _, setting := range global.values("-c") {
		if command, ok := strings.CutPrefix(setting, "alias."+verb+"=!"); ok {
			s.evaluate(command, stdin)
		}
	}
	if parsed.has("--pathspec-from-file") {
		paths = append(paths, s.workTree())
	}
	switch verb {
	case "rev-parse":
		return s.workTree() + "\n"
	case "ls-files":
		return lines(orHere(paths))
	case "rm", "mv":
		switch {
		case parsed.has("--cached -n --dry-run"):
		case verb == "mv":
			s.copy("mv", args)
		default:
			s.write(by, paths...)
		}
	case "restore":
		if !parsed.has("--staged -S") || parsed.has("--worktree -W") {
			s.write(by, paths...)
		}
	case "checkout", "switch":
		s.checkout(by, args, parsed)
	case "clean":
		if !parsed.has("-n --dry-run") {
			s.write(by, orHere(paths)...)
		}
	case "reset":
		if parsed.has("--hard --merge --keep") {
			s.write(by, s.workTree())
		}
	case "stash":
		switch action := first(parsed.operands, "push"); {
		case among(action, "list show drop clear create"):
		case action == "push" && len(paths) > 1:
			s.write(by, paths[1:]...)
		default:
			s.write(by, s.workTree())
		}
	case "apply", "am":
		if parsed.has("--check --stat --numstat --summary --cached") && !parsed.has("--apply") {
			break
		}
		for _, file := range parsed.operands {
			if file != "-" {
				stdin = s.read(file)
			}
		}
		for _, dir := range parsed.values("--directory") {
			s.changeDir(dir)
		}
		s.applyDiff(by, stdin)
	case "merge", "pull", "rebase", "revert", "cherry-pick", "checkout-index", "read-tree", "filter-branch", "sparse-checkout", "bisect":
		s.write(by, s.workTree())
	case "init":
		s.write(by, first(parsed.operands, ".")+"/.git")
	case "merge-file":
		if !parsed.has("-p --stdout") {
			s.write(by, first(parsed.operands, ""))
		}
	case "clone", "worktree":
		s.write(by, rest(parsed.operands)...)
	case "archive", "format-patch":
		s.write(by, parse(args, "-o").values("-o")...)
	case "config":
		if config := parse(args, "-f --file"); len(config.operands) > 1 {
			s.write(by, config.values("-f --file")...)
		}
	}
	return Unknown
}

func (s *shell) checkout(by string, args []string, parsed arguments) {
	if at := slices.Index(args, "--"); at >= 0 && at+1 < len(args) {
		s.write(by, s.pathspecs(args[at+1:])...)
		return
	}
	switch operands := parsed.operands; {
	case parsed.has("-b -B -c -C --orphan") && len(operands) == 0, parsed.has("--create") && len(operands) == 1:
	case len(operands) > 0 && s.exists(operands[0]):
		s.write(by, s.pathspecs(operands)...)
	case len(operands) > 1:
		s.write(by, s.pathspecs(operands[1:])...)
	default:
		s.write(by, s.workTree()) // Another commit may differ anywhere.
	}
}

// pathspecs widens git's patterns, whose * crosses directories, to the folder that they start from.
func (s *shell) pathspecs(specs []string) []string {
	paths := slices.Clone(specs)
	for i, spec := range specs {
		if strings.HasPrefix(spec, ":") {
			paths[i] = s.workTree()
		} else if at := strings.IndexAny(spec, "*?"); at >= 0 {
			paths[i] = filepath.Dir(spec[:at] + "x")
		}
	}
	return paths
}

func (s *shell) exists(name string) bool {
	_, err := os.Lstat(s.locate(name)[0])
	return err == nil
}

// workTree is the top of the repository, or of the project where there is no repository yet.
func (s *shell) workTree() string {
	for dir := s.dirs[0]; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, marker := range []string{".git", ".claude"} {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	return s.dirs[0]
}
