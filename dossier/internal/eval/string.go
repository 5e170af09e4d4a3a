package eval

import (
	"regexp"
	"strconv"
	"strings"
)

func (m *Machine) stringMember(s, name string) Value {
	if name == "length" {
		return float64(len(s))
	}
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(s) {
		return s[i : i+1]
	}
	if name == "then" || name == "catch" {
		return nil
	}
	return Func(func(c *Call) Value {
		m.steps += len(s) / 16
		if result, ok := m.stringMethod(s, name, c); ok {
			if text, _ := result.(string); len(text) <= maxStringBytes {
				return result
			}
		}
		return &Unknown{Node: c.Node}
	})
}

func (m *Machine) stringMethod(s, name string, c *Call) (Value, bool) {
	arg, isText := c.Arg(0).(string)
	switch name {
	case "toString", "valueOf":
		return s, true
	case "toLowerCase", "toLocaleLowerCase":
		return strings.ToLower(s), true
	case "toUpperCase", "toLocaleUpperCase":
		return strings.ToUpper(s), true
	case "trim":
		return strings.TrimSpace(s), true
	case "startsWith":
		return strings.HasPrefix(s, arg), isText
	case "endsWith":
		return strings.HasSuffix(s, arg), isText
	case "includes":
		return strings.Contains(s, arg), isText
	case "indexOf":
		return float64(strings.Index(s, arg)), isText
	case "lastIndexOf":
		return float64(strings.LastIndex(s, arg)), isText
	case "concat":
		var joined Value = s
		for _, more := range c.Args {
			joined = operate("+", joined, more, c.Node)
		}
		return joined, true
	case "slice", "substring":
		from, to, ok := bounds(c, len(s))
		return s[from:to], ok
	case "substr":
		from, _, ok := bounds(c, len(s))
		if count, given := c.Arg(1).(float64); given {
			return s[from:][:max(0, min(int(count), len(s)-from))], ok
		}
		return s[from:], ok
	case "charAt":
		from, _, ok := bounds(c, len(s))
		return s[from:min(from+1, len(s))], ok
	}
	pattern, everywhere := patternOf(c.Arg(0))
	if pattern == nil {
		return nil, false
	}
	switch name {
	case "split":
		return texts(pattern.Split(s, -1)), true
	case "match":
		if groups := pattern.FindStringSubmatch(s); groups != nil {
			return texts(groups), !everywhere
		}
		return Null{}, true
	case "replace", "replaceAll":
		return m.replace(s, pattern, everywhere || name == "replaceAll", c)
	}
	return nil, false
}

var groupReference = regexp.MustCompile(`\$(\d)`)

func (m *Machine) replace(s string, pattern *regexp.Regexp, everywhere bool, c *Call) (Value, bool) {
	limit := 1
	if everywhere {
		limit = -1
	}
	var out []byte
	from := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(s, limit) {
		out, from = append(out, s[from:at[0]]...), at[1]
		if template, ok := c.Arg(1).(string); ok {
			template = groupReference.ReplaceAllString(strings.ReplaceAll(template, "$&", "$0"), "$${$1}")
			out = pattern.ExpandString(out, template, s, at)
		} else if made, ok := m.Invoke(c.Arg(1), &Call{Node: c.Node, Args: texts(pattern.FindStringSubmatch(s[at[0]:at[1]])).Items}).(string); ok {
			out = append(out, made...)
		} else {
			return nil, false
		}
		if len(out) > maxStringBytes {
			return nil, false
		}
	}
	return string(out) + s[from:], true
}

func texts(list []string) *Object {
	result := array()
	for _, item := range list {
		result.Items = append(result.Items, item)
	}
	return result
}

// patternOf compiles a string or a regular expression, or returns nil where Go's syntax cannot say it.
func patternOf(v Value) (pattern *regexp.Regexp, global bool) {
	switch v := v.(type) {
	case string:
		pattern, _ = regexp.Compile(regexp.QuoteMeta(v))
	case Regexp:
		if strings.Contains(v.Flags, "i") {
			v.Source = "(?i)" + v.Source
		}
		pattern, _ = regexp.Compile(v.Source)
		global = strings.Contains(v.Flags, "g")
	}
	return pattern, global
}

func (r Regexp) test(c *Call) Value {
	pattern, _ := patternOf(r)
	if s, ok := c.Arg(0).(string); ok && pattern != nil {
		return pattern.MatchString(s)
	}
	return &Unknown{Node: c.Node}
}
