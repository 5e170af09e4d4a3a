package shellscan

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// environment lets package expand read and set a shell's variables.
type environment struct{ *shell }

func (e environment) Get(name string) expand.Variable { return e.variable(name) }

func (environment) Each(func(string, expand.Variable) bool) {}

func (e environment) Set(name string, value expand.Variable) error {
	e.vars[name] = []string{value.String()}
	return nil
}

func (s *shell) variable(name string) expand.Variable {
	values, set := s.vars[name]
	position, err := strconv.Atoi(name)
	switch {
	case name == "PWD":
		values = s.dirs[:1]
	case (name == "@" || name == "*") && s.counted(strings.Join(s.vars["@"], " ")) != Unknown:
		return expand.Variable{Set: true, Kind: expand.Indexed, List: s.vars["@"]}
	case err == nil && position > 0 && position <= len(s.vars["@"]):
		values = s.vars["@"][position-1 : position]
	case name == "$" || name == "RANDOM" || name == "?":
		values = []string{"1"}
	case !set && (name == "IFS" || s.defaulted[name]):
		return expand.Variable{}
	case !set:
		values = []string{Unknown}
	}
	if text := s.counted(strings.Join(values, " ")); len(values) == 1 || s.err != nil {
		return expand.Variable{Set: true, Kind: expand.String, Str: text}
	}
	return expand.Variable{Set: true, Kind: expand.Indexed, List: values}
}

func (s *shell) expansion() *expand.Config {
	return &expand.Config{
		Env: environment{s}, ReadDir2: os.ReadDir, GlobStar: true,
		CmdSubst: func(w io.Writer, node *syntax.CmdSubst) error {
			_, err := io.WriteString(w, s.subshell().statements(node.Stmts, Unknown))
			return err
		},
		ProcSubst: func(node *syntax.ProcSubst) (string, error) {
			pipe := fmt.Sprintf("/dev/fd/%d", 63+len(s.written))
			s.written[pipe] = s.subshell().statements(node.Stmts, Unknown)
			return pipe, nil
		},
	}
}

func (s *shell) fields(words ...*syntax.Word) []string {
	var all []string
	for _, word := range words {
		fields, err := expand.Fields(s.expansion(), word)
		if err != nil {
			s.nested(word)
			fields = []string{Unknown}
		}
		all = append(all, fields...)
	}
	return all
}

func (s *shell) literal(word *syntax.Word) string {
	text, err := expand.Literal(s.expansion(), word)
	if err != nil {
		s.nested(word)
		return Unknown
	}
	return text
}

func (s *shell) document(redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return redirect.Hdoc.Lit() // A quoted delimiter turns expansion off.
	}
	text, err := expand.Document(s.expansion(), redirect.Hdoc)
	if err != nil {
		s.nested(redirect.Hdoc)
		return Unknown
	}
	return text
}

func (s *shell) assign(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		switch {
		case assign.Name == nil || assign.Naked:
			s.nested(assign)
		case assign.Index != nil: // The element that it replaces is kept, which errs towards blocking.
			s.vars[assign.Name.Value] = append(slices.Clone(s.vars[assign.Name.Value]), s.literal(assign.Value))
		case assign.Array != nil:
			var values []string
			for _, element := range assign.Array.Elems {
				if element.Value != nil {
					values = append(values, s.fields(element.Value)...)
				}
			}
			if assign.Append {
				values = slices.Concat(s.vars[assign.Name.Value], values)
			}
			s.vars[assign.Name.Value] = values
		case assign.Append:
			s.vars[assign.Name.Value] = []string{s.variable(assign.Name.Value).String() + s.literal(assign.Value)}
		default:
			s.vars[assign.Name.Value] = []string{s.literal(assign.Value)}
		}
	}
}

// arguments is a command line split into options and operands.
type arguments struct {
	options  map[string][]string
	operands []string
}

// parse splits args. valued lists the options that take a value, as in "-o --output".
func parse(args []string, valued string) arguments { return split(args, valued, false) }

// parseLeading stops at the first operand, for a program that runs the rest as a command.
func parseLeading(args []string, valued string) arguments { return split(args, valued, true) }

func split(args []string, valued string, leading bool) arguments {
	parsed := arguments{options: map[string][]string{}}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		add := func(option, value string, attached bool) {
			if !attached && among(option, valued) && i+1 < len(args) {
				i++
				value = args[i]
			}
			parsed.options[option] = append(parsed.options[option], value)
		}
		switch {
		case arg == "--":
			parsed.operands = append(parsed.operands, args[i+1:]...)
			return parsed
		case strings.HasPrefix(arg, "--"):
			add(strings.Cut(arg, "="))
		case len(arg) > 1 && arg[0] == '-':
			for at := 1; at < len(arg); at++ {
				option := "-" + arg[at:at+1]
				if among(option, valued) {
					add(option, arg[at+1:], at+1 < len(arg))
					break
				}
				add(option, "", true)
			}
		case leading:
			parsed.operands = args[i:]
			return parsed
		default:
			parsed.operands = append(parsed.operands, arg)
		}
	}
	return parsed
}

func (a arguments) has(options string) bool { return len(a.values(options)) > 0 }

func (a arguments) values(options string) []string {
	var values []string
	for option := range strings.FieldsSeq(options) {
		values = append(values, a.options[option]...)
	}
	return values
}

// among reports whether word is in a space-separated list.
func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func rest(list []string) []string { return list[min(1, len(list)):] }

func first(list []string, fallback string) string {
	if len(list) == 0 {
		return fallback
	}
	return list[0]
}

func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

func lines(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return strings.Join(list, "\n") + "\n"
}
