// Package yamlfile reads a YAML file that a person wrote, and says where and why it is wrong.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// problem is what is wrong at a line of a file, with its fix.
type problem struct {
	line int
	text string
}

// decode returns the one document in data, or nil if there is none. advice is the fix for a syntax error of no known cause.
func decode(data []byte, advice string) (root *yaml.Node, _ *problem) {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explain(err, data, advice)
		case len(document.Content) == 0 || document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, &problem{document.Line, "a second YAML document starts here; a file holds only one"}
		default:
			root = document.Content[0]
		}
	}
}

var errorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// pitfalls are common causes of a syntax error, for which the library names no line or the wrong one.
var pitfalls = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("\\A\\s*```"), "remove the Markdown fence around the text"},
	{regexp.MustCompile(`(?m)^[ -]*\w+:\x{a0}`), "a no-break space follows the colon; type an ordinary one"},
}

// starred is a value that YAML takes for an alias.
var starred = regexp.MustCompile(`(?m)^[ -]*\w+: +\*`)

func explain(err error, data []byte, advice string) *problem {
	line, cause := 1, errorPrefix.ReplaceAllString(err.Error(), "")
	lineOf := func(match []int) int { return 1 + bytes.Count(data[:match[1]], []byte("\n")) }
	if found := errorPrefix.FindStringSubmatch(err.Error()); found != nil && found[1] != "" {
		line, _ = strconv.Atoi(found[1])
	} else if at := slices.IndexFunc(bytes.Split(data, []byte("\n")), func(text []byte) bool { return !utf8.Valid(text) }); at >= 0 {
		line, advice = at+1, "save the file as UTF-8"
	} else if match := starred.FindIndex(data); match != nil {
		line = lineOf(match)
	}
	for _, pitfall := range pitfalls {
		if match := pitfall.pattern.FindIndex(data); match != nil {
			line, advice = lineOf(match), pitfall.advice
			break
		}
	}
	return &problem{line, fmt.Sprintf("not valid YAML (%s); %s", cause, advice)}
}
