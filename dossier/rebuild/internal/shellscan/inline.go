package shellscan

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var interpreters = regexp.MustCompile(`^(node|nodejs|tsx|ts-node|bun|deno|python|pypy|perl|ruby|php)[\d.]*$`)

// perlInPlace matches -i and clusters such as -pi and -0pi.bak.
var perlInPlace = regexp.MustCompile(`^-[0-9anplw]*i`)

func (s *shell) interpreter(name string, args []string, stdin string) bool {
	language := interpreters.FindStringSubmatch(name)
	if language == nil {
		return false
	}
	code, valued := "-e --eval -p --print", " -r --require --import --input-type"
	inPlace := false
	switch language[1] {
	case "python", "pypy":
		code, valued = "-c", " -m -W -X"
	case "php":
		code, valued = "-r", ""
	case "perl", "ruby":
		code, valued = "-e -E", " -M -I -r"
		if at := slices.IndexFunc(args, perlInPlace.MatchString); at >= 0 {
			inPlace, args = true, slices.Concat(args[:at], args[at+1:])
		}
	case "deno":
		if first(args, "") == "eval" {
			args = slices.Concat([]string{"-e"}, args[1:])
		}
	default:
		if at := slices.Index(args, "-pe"); at >= 0 {
			args = slices.Concat(args[:at], []string{"-e"}, args[at+1:])
		}
	}
	parsed := parse(args, code+valued)
	script := lines(parsed.values(code))
	switch file := first(parsed.operands, "-"); {
	case inPlace:
		s.write(name+" -i", parsed.operands...)
	case slices.Contains(parsed.values("-m"), "json.tool"):
		s.write(name, rest(parsed.operands)...)
	case script != "":
	case file == "-" || file == "/dev/stdin":
		script = stdin
	default:
		script = s.written[strings.ReplaceAll(s.locate(file)[0], "/./", "/")] // A file that this command wrote is as good as inline.
	}
	s.subshell().inlineScript("an inline "+name+" script", script, parsed.operands)
	return true
}

var (
	stringLiteral = regexp.MustCompile(`"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|` + "`([^`]*)`")
	required      = regexp.MustCompile(`(require|__import__)\([^)]*\)`)
	identifier    = regexp.MustCompile(`[$A-Za-z_]\w*`)
	call          = regexp.MustCompile(`([A-Za-z_][\w.]*)(?:['"]\])?\s*(\(|\s['"$A-Z])`)
	writeMode     = regexp.MustCompile(`['"](?:[wax][bt+]*|r[bt]?\+b?|\+?>>?[^'"]*|\+<)['"]|O_(?:WRONLY|RDWR|TRUNC|CREAT)|inplace`)
	interpolation = regexp.MustCompile(`[$#]?\{[^}]*\}`)
	tripleQuoted  = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''`)
	fileKeyword   = regexp.MustCompile(`^\s*file\s*=`)
	renamed       = regexp.MustCompile(`\b(\w+)(?:\s*:|\s+as\s)\s*(\w+)\s*(?:[,};\n]|$)`)
	borrowed      = regexp.MustCompile(`\b(\w+)\s*=\s*(?:\w+|require\([^)]*\))((?:\.\w+)+)\s*[,;\n]`)
)

// aliasesIn maps the names that a script gives to functions that write, to those functions.
func aliasesIn(script string) map[string]string {
	aliases := map[string]string{}
	add := func(alias, function string) {
		if among(strings.TrimSuffix(function, "Sync"), writesFirst+" "+writesSecond+" "+writesBoth) {
			aliases[alias] = function
		}
	}
	for _, match := range renamed.FindAllStringSubmatch(script, -1) {
		add(match[2], match[1])
	}
	for _, match := range borrowed.FindAllStringSubmatch(script, -1) {
		add(match[1], match[2][strings.LastIndex(match[2], ".")+1:])
	}
	return aliases
}

// Calls by what they do with their arguments, in Node, Deno, Bun, Python, Perl, Ruby and PHP.
const (
	writesFirst = "writeFile appendFile createWriteStream writeTextFile outputFile writeJson outputJson truncate rm rmdir " +
		"unlink remove removedirs rmtree rm_rf rm_r rm_f mkdir makedirs mkdir_p chmod chown emptyDir file_put_contents touch " +
		"Bun.write File.write IO.write File.binwrite File.delete"
	writesSecond   = "copyFile cp cp_r copy copy2 copyfile copytree symlink"
	writesBoth     = "rename move mv os.replace link"
	writesReceiver = "write_text write_bytes unlink rmdir touch mkdir rename chmod open"
	opens          = "open fopen sysopen File.new FileInput fileinput.input"
	runsShell      = "exec execFile spawn system popen Popen shell_exec passthru subprocess.run subprocess.call check_call check_output"
)

// inlineScript finds the calls that write, and the string literals that their targets are made from.
func (s *shell) inlineScript(by, script string, operands []string) {
	aliases := aliasesIn(script)
	quoted := tripleQuoted.FindAllStringIndex(script, -1)
	for _, at := range call.FindAllStringSubmatchIndex(script, -1) {
		if slices.ContainsFunc(quoted, func(span []int) bool { return span[0] < at[0] && at[0] < span[1] }) {
			continue
		}
		full := script[at[2]:at[3]]
		full = strings.TrimSuffix(cmp.Or(aliases[full], full), "Sync")
		short := full[strings.LastIndex(full, ".")+1:]
		is := func(names string) bool { return among(full, names) || among(short, names) }
		args := callArguments(script[at[4]+1:], script[at[4]] == '(')
		var targets []string
		if is(writesReceiver) && (short != "open" || writeMode.MatchString(args[0])) {
			targets = append(targets, receiver(script[:max(0, at[3]-len(short))]))
		}
		switch {
		case short == "chdir":
			s.changeDir(first(literals(args[0]), Unknown))
		case short == "remove" && !among(full, "remove os.remove fs.remove fse.remove Deno.remove FileUtils.remove"): // A list's method.
		case short == "replace" && len(args) == 1 && !strings.HasPrefix(full, "os."): // pathlib's; a string's takes two arguments.
			targets = append(targets, receiver(script[:max(0, at[3]-len(short))]), args[0])
		case is(opens) && slices.ContainsFunc(args, fileKeyword.MatchString):
			if writeMode.MatchString(strings.Join(args, ",")) {
				targets = append(targets, fileKeyword.ReplaceAllString(args[slices.IndexFunc(args, fileKeyword.MatchString)], ""))
			}
		case is(writesFirst):
			targets = append(targets, args[0])
		case is(writesSecond):
			targets = append(targets, first(rest(args), ""))
		case is(writesBoth):
			targets = append(targets, args[0], first(rest(args), ""))
		case is(opens) && writeMode.MatchString(strings.Join(args[1:], ",")):
			if targets = append(targets, args[0]); strings.Contains(args[1], ">") || strings.Contains(args[1], "+<") {
				targets = args[1:] // Perl: a handle, then the mode, then the path.
			}
		case is(runsShell):
			all := strings.Join(args, ",")
			if words := literals(all); strings.Contains(all, "[") {
				s.subshell().run(words, Unknown)
			} else {
				s.embeddedShell(first(words, ""))
			}
		}
		for _, target := range targets {
			s.write(by, s.pathsOf(target, script, operands, 0)...)
		}
	}
}

// embeddedShell scans a string that may or may not be a shell command.
func (s *shell) embeddedShell(source string) {
	if s.err == nil {
		s.subshell().script(strings.NewReplacer(`\"`, `"`, `\'`, `'`).Replace(source), Unknown)
		if !errors.As(s.err, new(syntax.ParseError)) && !errors.As(s.err, new(syntax.LangError)) {
			return
		}
		s.err = nil
	}
}

// pathsOf guesses the paths that an expression names, following variables to their literals.
func (s *shell) pathsOf(expression, script string, operands []string, depth int) []string {
	var heads []string
	expression = required.ReplaceAllString(expression, "")
	bare := stringLiteral.ReplaceAllString(expression, "")
	if strings.Contains(bare, "argv") || strings.Contains(bare, "ARGV") {
		return operands
	}
	parts := literals(expression)
	if strings.Contains(strings.ToLower(bare), "env") {
		for _, name := range slices.Concat(identifier.FindAllString(bare, -1), parts) {
			heads = append(heads, s.vars[name]...)
		}
	}
	for _, name := range identifier.FindAllString(bare+strings.Join(interpolation.FindAllString(expression, -1), " "), -1) {
		for _, value := range slices.Concat(assignedExpressions(script, name), passedExpressions(script, name)) {
			if depth < 2 {
				heads = append(heads, s.pathsOf(value, script, operands, depth+1)...)
			}
		}
	}
	for i, part := range parts {
		parts[i] = interpolation.ReplaceAllString(strings.TrimLeft(part, "+<> "), "")
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return heads
	}
	if strings.HasPrefix(strings.TrimSpace(expression), "[") && !strings.Contains(bare, "join") {
		return parts
	}
	paths := []string{strings.Join(parts, "/"), strings.Join(parts, "")}
	if strings.Contains(expression, "cwd") || strings.Contains(expression, "__dirname") {
		paths = []string{"./" + paths[0], "./" + paths[1]}
	}
	if len(heads) == 0 {
		return paths
	}
	for i, head := range heads {
		heads[i] = head + "/" + paths[0]
	}
	return heads
}

func assignedExpressions(script, name string) []string {
	var values []string
	binding := regexp.MustCompile(`(?:^|[^\w.$])` + regexp.QuoteMeta(name) + `\s*(?:=|\bof\b|\bin\b)\s*([^=>])`)
	for _, at := range binding.FindAllStringSubmatchIndex(script, 8) {
		values = append(values, callArguments(script[at[2]:], false)[0])
	}
	return values
}

var (
	declaration = regexp.MustCompile(`(?:\b(?:def|function)\s+(\w+)\s*\(([^()]*)\)|\b(\w+)\s*=\s*(?:async\s*)?\(([^()]*)\)\s*=>)`)
	iteration   = regexp.MustCompile(`(\[[^\[\]]*\]|\w+)\.(?:forEach|map|each)\(\s*(?:async\s*)?\(?\s*(\w+)`)
)

// passedExpressions returns what the script's own calls pass for a parameter of this name.
func passedExpressions(script, name string) []string {
	var values []string
	for _, match := range iteration.FindAllStringSubmatch(script, -1) {
		if match[2] == name {
			values = append(values, match[1])
		}
	}
	for _, match := range declaration.FindAllStringSubmatch(script, -1) {
		position := slices.IndexFunc(strings.Split(match[2]+match[4], ","), func(parameter string) bool { return identifier.FindString(parameter) == name })
		if position < 0 {
			continue
		}
		for _, at := range regexp.MustCompile(`\b`+match[1]+match[3]+`\(`).FindAllStringIndex(script, -1) {
			if args := callArguments(script[at[1]:], true); position < len(args) && strings.TrimSpace(args[position]) != name {
				values = append(values, args[position])
			}
		}
	}
	return values
}

func assignedLiterals(script, name string) []string {
	return literals(strings.Join(assignedExpressions(script, name), " "))
}

func literals(code string) []string {
	var found []string
	for _, match := range stringLiteral.FindAllStringSubmatch(code, -1) {
		found = append(found, match[1]+match[2]+match[3])
	}
	return found
}

var receiverAtEnd = regexp.MustCompile(`(\w*\((?:[^()]|\([^()]*\))*\)|\w+)\.$`)

// receiver returns the expression before a method's dot: Path("a") in Path("a").unlink().
func receiver(before string) string {
	found := first(rest(receiverAtEnd.FindStringSubmatch(before[max(0, len(before)-400):])), "")
	if strings.HasPrefix(found, "require(") || strings.HasPrefix(found, "__import__(") || among(found, "fs os File FileUtils") {
		return ""
	}
	return found
}

// callArguments splits code at top-level commas, up to the end of the call or the statement.
func callArguments(code string, parenthesised bool) []string {
	var args []string
	depth, start, quote := 0, 0, byte(0)
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0:
			if c == ')' || c == ']' || c == '}' {
				depth--
			}
		case c == ',':
			args, start = append(args, code[start:i]), i+1
		case c == ')' || !parenthesised && (c == ';' || c == '\n' || c == '}' || c == ':'):
			return append(args, code[start:i])
		}
	}
	return append(args, code[min(start, len(code)):])
}
