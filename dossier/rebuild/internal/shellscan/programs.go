package shellscan

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// wrappers run their operands as a command. Each has the options that take a value.
var wrappers = map[string]string{
	"sudo": "-u -g -h -p -C -U", "doas": "-u", "nice": "-n --adjustment", "ionice": "-c -n", "nohup": "",
	"setsid": "", "stdbuf": "-i -o -e", "time": "-f -o", "exec": "-a", "builtin": "", "command": "",
	"busybox": "", "npx": "-p --package -c --call", "bunx": "", "pnpx": "", "shx": "", "cross-env": "",
	"env": "-u -C --chdir -S --split-string", "timeout": "-s -k --signal --kill-after",
	"flock": "-w -E -c", "taskset": "", "chrt": "", "watch": "-n --interval", "strace": "-o -e", "unbuffer": "",
}

var assignment = regexp.MustCompile(`^\w+=`)

func (s *shell) call(node *syntax.CallExpr, stdin string) string {
	args := s.fields(node.Args...)
	outer := map[string][]string{}
	for _, assign := range node.Assigns {
		if len(args) > 0 && assign.Name != nil { // NAME=value before a command lasts for that command.
			outer[assign.Name.Value] = s.vars[assign.Name.Value]
		}
	}
	defer s.restore(outer)
	s.assign(node.Assigns)
	return s.run(args, stdin)
}

func (s *shell) restore(vars map[string][]string) {
	for name, values := range vars {
		if s.vars[name] = values; values == nil {
			delete(s.vars, name)
		}
	}
}

// run scans one simple command whose words are expanded.
func (s *shell) run(argv []string, stdin string) string {
	s.depth += commandDepth
	defer func() { s.depth -= commandDepth }()
	if s.depth > maxDepth {
		s.err = errTooDeep
	}
	if len(argv) == 0 || s.err != nil {
		return ""
	}
	name, args := strings.ToLower(filepath.Base(argv[0])), argv[1:]
	name, _, _ = strings.Cut(name, "@") // npx prettier@3
	if body, ok := s.funcs[argv[0]]; ok {
		outer := s.hidden
		s.hidden = map[string][]string{"@": s.vars["@"]}
		s.vars["@"] = args
		delete(s.funcs, argv[0]) // A wrapper of the same name calls the real program.
		defer func() {
			s.restore(s.hidden)
			s.hidden, s.funcs[argv[0]] = outer, body
		}()
		return s.statement(body, stdin)
	}
	if _, ok := wrappers[name]; ok {
		return s.unwrap(name, args, stdin)
	}
	if out, ok := s.builtin(name, args, stdin); ok {
		return out
	}
	if out, ok := s.printer(name, args, stdin); ok {
		return out
	}
	switch {
	case strings.Contains(name, Unknown):
		s.write("a computed command", parse(args, "").operands...)
	case among(name, "sh bash zsh dash ksh ash su"):
		return s.nestedShell(args, stdin)
	case among(name, "npm pnpm yarn") && among(first(args, ""), "exec dlx x"):
		return s.unwrap("npx", args[1:], stdin)
	case among(name, "pnpm yarn") && among(first(args, ""), "prettier eslint biome rimraf"):
		return s.run(args, stdin)
	case among(name, "npm pnpm yarn"):
		s.packageManager(name, args)
	case name == "script":
		parsed := parse(args, "-c --command")
		s.write(name, parsed.operands...)
		s.subshell().evaluate(first(parsed.values("-c --command"), ""), stdin)
	case name == "concurrently":
		for _, command := range parse(args, "-n --names -c --prefix-colors -p --prefix -s --success").operands {
			s.subshell().evaluate(command, Unknown)
		}
	case name == "deno" && first(args, "") == "fmt":
		if parsed := parse(args[1:], ""); !parsed.has("--check") {
			s.write(name, orHere(parsed.operands)...)
		}
	case name == "xargs" || name == "parallel":
		s.xargs(args, stdin)
	case name == "find":
		return s.find(args)
	case name == "git":
		return s.git(args, stdin)
	case s.interpreter(name, args, stdin), s.fileUtility(name, args, stdin), s.editor(name, args, stdin):
	case strings.Contains(argv[0], "/") && s.isShellScript(argv[0]):
		return s.nestedShell(argv, stdin)
	default:
		s.otherProgram(name, args)
	}
	return Unknown
}

var shellShebang = regexp.MustCompile(`^#!.*\b(ba|z|da)?sh\b`)

// isShellScript also holds for a new file without a #! line, which a shell runs itself.
func (s *shell) isShellScript(file string) bool {
	text := s.read(file)
	return shellShebang.MatchString(text) || s.made(file) && !strings.HasPrefix(text, "#!")
}

// made reports whether the command itself has written file.
func (s *shell) made(file string) bool {
	_, ok := s.written[filepath.Clean(s.locate(file)[0])]
	return ok
}

// packageManager knows the commands that write package.json and node_modules where they run.
func (s *shell) packageManager(name string, args []string) {
	const folder = "--prefix -C --dir --cwd"
	parsed := parse(args, folder)
	dir, verb := first(parsed.values(folder), "."), first(parsed.operands, "")
	// But for init, they look upwards for a package.json first.
	if verb == "init" || among(verb, "install i add ci") && parsed.has(folder) {
		s.write(name, dir+"/package.json")
	}
	s.otherProgram(name, args)
}

func (s *shell) unwrap(name string, args []string, stdin string) string {
	parsed := parseLeading(args, wrappers[name])
	command := parsed.operands
	switch name {
	case "command":
		if parsed.has("-v -V") {
			return Unknown
		}
	case "time", "strace":
		s.write(name, parsed.values("-o")...)
	case "timeout", "taskset", "chrt", "flock":
		if command = rest(command); first(command, "") == "-c" {
			return s.nestedShell(command, stdin)
		}
	case "watch":
		return s.subshell().evaluate(strings.Join(command, " "), stdin)
	case "npx":
		if parsed.has("-c --call") {
			return s.subshell().evaluate(parsed.values("-c --call")[0], stdin)
		}
	case "env":
		s = s.subshell()
		for _, dir := range parsed.values("-C --chdir") {
			s.changeDir(dir)
		}
		command = slices.Concat(strings.Fields(first(parsed.values("-S --split-string"), "")), command)
	}
	for len(command) > 0 && assignment.MatchString(command[0]) {
		variable, value, _ := strings.Cut(command[0], "=")
		s.vars[variable], command = []string{value}, command[1:]
	}
	return s.run(command, stdin)
}

// evaluate scans shell text that the command builds.
func (s *shell) evaluate(source, stdin string) string {
	if strings.HasPrefix(strings.TrimSpace(source), Unknown) {
		s.write("a shell whose script is computed", Unknown)
		return Unknown
	}
	return s.script(source, stdin)
}

func (s *shell) nestedShell(args []string, stdin string) string {
	for len(args) > 0 && strings.HasPrefix(args[0], "+") { // +x and +o NAME turn options off.
		if args = args[1:]; len(args) > 0 && among(args[0], "errexit pipefail nounset xtrace history") {
			args = args[1:]
		}
	}
	parsed := parseLeading(args, "-o -O --rcfile")
	child := s.subshell()
	switch {
	case parsed.has("-n --version --help"):
		return Unknown
	case parsed.has("-c"):
		child.vars["@"] = rest(rest(parsed.operands))
		return child.evaluate(first(parsed.operands, ""), stdin)
	case len(parsed.operands) == 0 || parsed.has("-s") || among(parsed.operands[0], "- /dev/stdin"):
		child.vars["@"] = parsed.operands
		return child.evaluate(stdin, Unknown)
	}
	child.vars["0"], child.vars["@"] = parsed.operands[:1], parsed.operands[1:]
	return child.script(s.read(parsed.operands[0]), stdin)
}

func (s *shell) builtin(name string, args []string, stdin string) (string, bool) {
	switch name {
	case "cd":
		s.changeDir(first(parse(args, "").operands, s.variable("HOME").String()))
	case "pushd":
		s.stack = append(s.stack, s.dirs)
		s.changeDir(first(args, Unknown))
	case "popd":
		if last := len(s.stack) - 1; last >= 0 {
			s.dirs, s.stack = s.stack[last], s.stack[:last]
		}
	case "eval":
		return s.evaluate(strings.Join(args, " "), stdin), true
	case "trap":
		s.subshell().script(first(parse(args, "").operands, ""), Unknown)
	case "source", ".":
		// Only a script in the project is followed: version managers and the like are long and harmless.
		if path := first(args, ""); !filepath.IsAbs(path) || strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, s.dirs[0]) || s.made(path) {
			return s.script(s.read(path), stdin), true
		}
	case "alias":
		for _, arg := range args {
			if alias, text, ok := strings.Cut(arg, "="); ok {
				s.script(alias+"() { "+text+` "$@"; }`, Unknown)
			}
		}
	case "set":
		if first(args, "") == "--" {
			s.vars["@"] = args[1:]
		}
	case "unset":
		for _, variable := range parse(args, "").operands {
			delete(s.vars, variable)
		}
	case "shift":
		s.vars["@"] = rest(s.vars["@"])
	case "read":
		line, _, _ := strings.Cut(stdin, "\n")
		names := parse(args, "-d -p -n -t -u").operands
		for _, variable := range names {
			if s.vars[variable] = []string{line}; len(names) > 1 {
				s.vars[variable] = []string{Unknown}
			}
		}
	default:
		return "", among(name, "true false : test [ exit return sleep wait shopt")
	}
	return "", true
}

// printer models programs that write nothing and whose output may name another command's targets.
func (s *shell) printer(name string, args []string, stdin string) (string, bool) {
	operands := parse(args, "").operands
	switch name {
	case "echo":
		for len(args) > 0 && among(args[0], "-n -e -ne -en") {
			args = args[1:]
		}
		return strings.Join(args, " ") + "\n", true
	case "printf":
		if len(args) > 2 && args[0] == "-v" {
			s.vars[args[1]] = []string{s.printf(args[2:])}
			return "", true
		}
		return s.printf(args), true
	case "pwd":
		return s.dirs[0] + "\n", true
	case "date", "seq", "whoami", "uuidgen":
		return "0\n", true
	case "mktemp":
		parsed := parse(args, "-p --suffix")
		path := filepath.Join(first(parsed.values("-p --tmpdir"), os.TempDir()), "tmp."+Unknown)
		if len(parsed.operands) > 0 && !parsed.has("-t -p --tmpdir") {
			path = parsed.operands[0]
		}
		s.write(name, path)
		return path + "\n", true
	case "dirname":
		if strings.HasPrefix(first(operands, Unknown), Unknown) {
			return Unknown, true
		}
		return filepath.Dir(operands[0]) + "\n", true
	case "basename":
		return strings.TrimSuffix(filepath.Base(first(operands, Unknown)), first(rest(operands), "")) + "\n", true
	case "realpath", "readlink":
		return s.locate(first(operands, Unknown))[0] + "\n", true
	case "which":
		return lines(operands), true
	case "ls":
		return s.list(orHere(operands)), true
	case "cat":
		if len(operands) == 0 {
			return stdin, true
		}
		var out strings.Builder
		for _, file := range operands {
			out.WriteString(s.read(file))
		}
		return out.String(), true
	case "head", "tail":
		if len(parse(args, "-n -c").operands) == 0 {
			return stdin, true
		}
	case "sort", "uniq":
		if parsed := parse(args, ""); len(operands) > 0 || parsed.has("-o --output -c --count") {
			return "", false
		}
		return stdin, true
	case "grep", "egrep", "fgrep", "rg":
		parsed := parse(args, "-e -f -m -A -B -C -g -t --include --exclude --exclude-dir")
		files := parsed.operands
		if !parsed.has("-e -f") {
			files = rest(files)
		}
		if parsed.has("-l -L --files-with-matches") {
			return lines(orHere(files)), true
		}
		if len(files) == 0 && !parsed.has("-o -r -R") {
			return stdin, true
		}
	default:
		if !among(name, readers) {
			return "", false
		}
	}
	return Unknown, true
}

// readers write no file, whatever their options look like.
const readers = "diff cmp wc stat file jq less more od hexdump strings du df ps cut tr nl comm join paste " +
	"column md5sum sha1sum sha256sum shasum cksum lsof kill type man bat"

func (s *shell) printf(args []string) string {
	var out strings.Builder
	for values := rest(args); ; {
		text, used, err := expand.Format(nil, first(args, ""), values)
		if err != nil || s.err != nil {
			return Unknown
		}
		out.WriteString(strings.ReplaceAll(s.counted(text), "\x00", "\n"))
		if values = values[min(used, len(values)):]; used == 0 || len(values) == 0 {
			return out.String()
		}
	}
}

func (s *shell) list(paths []string) string {
	var names []string
	for _, path := range paths {
		entries, err := os.ReadDir(s.locate(path)[0])
		if err != nil {
			names = append(names, path)
		}
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	return lines(names)
}

func (s *shell) xargs(args []string, stdin string) {
	parsed := parseLeading(args, "-I -n -P -L -d -a -s -E -j --arg-file --max-args")
	for _, file := range parsed.values("-a --arg-file") {
		stdin = s.read(file)
	}
	placeholder := first(parsed.values("-I"), "{}")
	s.forEachPath(parsed.operands, placeholder, strings.Fields(stdin))
}

// forEachPath scans a command that takes paths in place of a placeholder, or else at its end.
func (s *shell) forEachPath(command []string, placeholder string, paths []string) {
	if len(command) == 0 {
		return
	}
	if !strings.Contains(strings.Join(command, " "), placeholder) {
		s.subshell().run(slices.Concat(command, paths), Unknown)
		return
	}
	for _, path := range paths {
		filled := make([]string, len(command))
		for i, word := range command {
			filled[i] = s.counted(strings.ReplaceAll(word, placeholder, path))
		}
		s.subshell().run(filled, Unknown)
	}
}

const outputOptions = "-o --output --out --outfile --out-file --outputFile --output-file --outDir --outdir --out-dir --output-dir --dest"

// otherProgram knows only the conventional ways to name an output or ask for a rewrite.
func (s *shell) otherProgram(name string, args []string) {
	parsed := parse(args, outputOptions+" -c --config --ignore-path --ext")
	for _, output := range parsed.values(outputOptions) {
		if !strings.HasPrefix(output, Unknown) {
			s.write(name, output)
		}
	}
	formats := among(name, "prettier gofmt shfmt") && parsed.has("-w") || among(name, "yq clang-format") && parsed.has("-i")
	if formats || parsed.has("--write --fix --in-place --inplace --apply") {
		files := slices.DeleteFunc(parsed.operands, func(word string) bool { return among(word, "check format lint") })
		if among(name, "prettier eslint biome standard") {
			files = orHere(files)
		}
		s.write(name, s.globs(files)...)
	}
}

// globs expands the quoted patterns that Node tools expand themselves.
func (s *shell) globs(patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		word := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: pattern}}}
		paths = append(paths, s.fields(word)...)
	}
	return paths
}
