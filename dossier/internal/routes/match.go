package routes

import (
	"regexp"
	"strings"
)

var pathToken = regexp.MustCompile(`/:\w+\*|/:\w+\?|:\w+\+?|\*\w*|[{}()?+]|[^:*{}()?+/]+|.`)

// Pattern compiles a route's path, in the syntax of Express 4 or 5, to match the paths of requests.
// It returns nil for one that Go's regular expressions cannot say.
func Pattern(path string, isRegexp bool) *regexp.Regexp {
	var source strings.Builder
	if isRegexp {
		// The path is its mount's prefix, then /source/flags.
		prefix, body, anchored := strings.Cut(path[:strings.LastIndexByte(path, '/')], "/^")
		if !anchored {
			prefix, body = "", ".*"+strings.TrimPrefix(prefix, "/")
		}
		pattern, _ := regexp.Compile("(?i)^" + regexp.QuoteMeta(prefix) + "(?:" + body + ")")
		return pattern
	}
	for _, token := range pathToken.FindAllString(strings.TrimSuffix(path, "/"), -1) {
		switch last := token[len(token)-1]; {
		case strings.HasPrefix(token, "/:") && last == '*':
			source.WriteString(`(?:/.*)?`)
		case strings.HasPrefix(token, "/:"):
			source.WriteString(`(?:/[^/]+)?`)
		case token[0] == ':' && last == '+', token[0] == '*' && len(token) > 1:
			source.WriteString(`.+`)
		case token[0] == ':' && len(token) > 1:
			source.WriteString(`[^/]+`)
		case token == "*":
			source.WriteString(`.*`)
		case token == "{":
			source.WriteString(`(?:`)
		case token == "}":
			source.WriteString(`)?`)
		case strings.Contains("()?+", token):
			source.WriteString(token)
		default:
			source.WriteString(regexp.QuoteMeta(token))
		}
	}
	pattern, _ := regexp.Compile("(?i)^" + source.String() + "/?$")
	return pattern
}

// IsLiteral reports whether a route's path is itself the path of a request.
func IsLiteral(path string) bool { return !strings.ContainsAny(path, `:*{}()?+^\`) }

// Shadowed maps the index of each Express route that can never answer to that of the earlier route
// that takes its requests, as /users/:id takes those of /users/me.
func (f *Found) Shadowed() map[int]int {
	shadowed := map[int]int{}
	for i, earlier := range f.Routes {
		if earlier.IsNext || earlier.IsRegexp || IsLiteral(earlier.Path) || earlier.Path != earlier.Declared ||
			len(earlier.Conditions) > 0 || len(earlier.Own) > 0 && passesOnRoute(earlier.Own) ||
			earlier.Handler.Node == nil || len(earlier.Handler.Node.Parameters()) > 2 {
			continue
		}
		var pattern *regexp.Regexp
		fixedStart := earlier.Path[:strings.IndexAny(earlier.Path, `:*{}()?+^\`)]
		for j := i + 1; j < len(f.Routes); j++ {
			later := &f.Routes[j]
			if later.Method != earlier.Method || later.app != earlier.app || !strings.HasPrefix(later.Path, fixedStart) || !IsLiteral(later.Path) {
				continue
			}
			if pattern == nil {
				pattern = Pattern(earlier.Path, false)
			}
			if _, known := shadowed[j]; !known && pattern != nil && pattern.MatchString(later.Path) {
				shadowed[j] = i
			}
		}
	}
	return shadowed
}

var skipsRoute = regexp.MustCompile(`next\(\s*['"]router?['"]`)

func passesOnRoute(middleware []Code) bool {
	for _, code := range middleware {
		if skipsRoute.MatchString(code.Node.Text()) {
			return true
		}
	}
	return false
}
