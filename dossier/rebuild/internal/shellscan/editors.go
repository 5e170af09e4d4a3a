package shellscan

import (
	"regexp"
	"slices"
	"strings"
)

var (
	editorWrite = regexp.MustCompile(`(?m)(?:^|[:+|\s])(?:w|wq|sav|saveas|write)!? +([^\s|]+)`)
	awkWrite    = regexp.MustCompile(`\bprintf?\b[^;}]*?>>?\s*\(?\s*("[^"]+"|[A-Za-z_]\w*)`)
	awkCommand  = regexp.MustCompile(`(?:system\s*\(|\|)\s*"((?:[^"\\]|\\.)+)"`)
)

func (s *shell) editor(name string, args []string, stdin string) bool {
	switch name {
	case "sed", "gsed":
		s.sed(args)
	case "awk", "gawk", "mawk", "nawk":
		s.awk(args)
	case "ed", "ex", "vi", "vim", "nvim", "nano", "emacs", "pico":
		parsed := parse(args, "-c --cmd -u -S --eval")
		s.write(name, parsed.operands...)
		for _, match := range editorWrite.FindAllStringSubmatch(lines(args)+stdin, -1) {
			s.write(name, match[1])
		}
	case "sd":
		s.write(name, rest(rest(parse(args, "").operands))...)
	default:
		return false
	}
	return true
}

func (s *shell) sed(args []string) {
	parsed := parse(args, "-e --expression -f --file")
	// In -i.bak and -ie, what follows the i is a suffix for the backup and not more options.
	if at := slices.IndexFunc(args, inPlaceOption.MatchString); at >= 0 {
		parsed = parse(slices.Concat(args[:at], []string{"-i"}, args[at+1:]), "-e --expression -f --file")
	}
	files := slices.DeleteFunc(parsed.operands, func(word string) bool { return word == "" })
	scripts := parsed.values("-e --expression")
	if !parsed.has("-e --expression -f --file") {
		scripts, files = []string{first(files, "")}, rest(files)
	}
	if parsed.has("-i") {
		s.write("sed -i", files...)
	}
	s.sedScript(lines(scripts))
}

// sedScript reads past patterns and replacements, to the commands that write a file or run a shell.
func (s *shell) sedScript(script string) {
	until := func(ends string) string {
		end := 0
		for ; end < len(script) && strings.IndexByte(ends, script[end]) < 0; end++ {
			if script[end] == '\\' {
				end++
			}
		}
		text := script[:min(end, len(script))]
		script = script[min(end+1, len(script)):]
		return strings.TrimSpace(text)
	}
	for len(script) > 1 {
		command, next := script[0], script[1:2]
		switch script = script[1:]; command {
		case '/':
			until("/")
		case '\\':
			script = script[1:]
			until(next)
		case 's', 'y':
			script = script[1:]
			until(next)
			until(next)
			script = strings.TrimLeft(script, "gpiImMe0123456789")
		case 'w', 'W':
			s.write("sed's w command", until("\n"))
		case 'e':
			s.embeddedShell(until("\n"))
		case 'a', 'i', 'c', 'r', 'R', '#':
			until("\n")
		case ':', 'b', 't', 'T':
			until(";\n")
		}
	}
}

var inPlaceOption = regexp.MustCompile(`^(-[nErsuz]*[iI]|--in-?p)`)

func (s *shell) awk(args []string) {
	parsed := parse(args, "-F -v -f -i --include")
	program, files := first(parsed.operands, ""), rest(parsed.operands)
	if parsed.has("-f") {
		program, files = s.read(parsed.values("-f")[0]), parsed.operands
	}
	if slices.Contains(parsed.values("-i --include"), "inplace") {
		s.write("awk -i inplace", files...)
	}
	for _, match := range awkWrite.FindAllStringSubmatch(program, -1) {
		switch target := match[1]; {
		case target == "FILENAME":
			s.write("awk", files...)
		case target[0] == '"':
			s.write("awk", strings.Trim(target, `"`))
		default:
			for _, variable := range slices.Concat(parsed.values("-v"), files) {
				if value, ok := strings.CutPrefix(variable, target+"="); ok {
					s.write("awk", value)
				}
			}
			s.write("awk", assignedLiterals(program, target)...)
		}
	}
	for _, match := range awkCommand.FindAllStringSubmatch(program, -1) {
		s.embeddedShell(match[1])
	}
}
