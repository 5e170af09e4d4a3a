// Package secrets masks credentials in text taken from a repo. It goes by names and by the shapes
// of well-known tokens, so a secret with neither is missed.
package secrets

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Masked stands where a secret was.
const Masked = "[masked]"

const secretWord = `(?:pass(?:word|wd|code|phrase)|pwd|secret|token|credentials?|(?:api|access|private|secret|admin|master|signing|encryption|license|auth)[_-]?(?:key|code)|(?:\b|_)(?:pin|pass))`

var (
	shapes = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)|\b(?:` + strings.Join([]string{
		`(?:AKIA|ASIA)[0-9A-Z]{16}`, `gh[pousr]_\w{20,}`, `github_pat_\w{20,}`, `glpat-[\w-]{16,}`, `xox[abprs]-[\w-]{10,}`,
		`[sr]k_(?:live|test)_\w{8,}`, `whsec_\w{8,}`, `sk-[\w-]{16,}`, `gsk_\w{16,}`, `npm_\w{30,}`, `AIza[\w-]{30,}`,
		`SG\.[\w-]{16,}\.[\w-]{16,}`, `eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, `[0-9a-fA-F]{32,}`,
	}, "|") + `)`)
	// In each of these the first group stays, and the rest of the match is the secret.
	labelled = []*regexp.Regexp{
		regexp.MustCompile(`(?i)(` + secretWord + `["'\]]*\s*(?::\s*string\s*=|[!=]==?|[:=]|\|\||\?\?|\bis\b)\s*)(?:"[^"\n]+"|'[^'\n]+'|` + "`[^`]+`" + `)`),
		regexp.MustCompile(`(?i)(` + secretWord + `=|--` + secretWord + ` +)[^\s"'&=\[{$][^\s"'&]*`),
		regexp.MustCompile(`(?i)(` + secretWord + `\s*(?::|=|\bis\b)\s*)[\w!@#$%^*+/-]*\d[\w!@#$%^*+/=-]{2,}`),
		regexp.MustCompile(`(?i)(` + secretWord + `\s*(?::|=|\bis\b)\s*)[\w!@#$%^*+/-]{3,}\d\b`),
		regexp.MustCompile(`(\b(?:Bearer|Basic) +)[\w.~+/=-]{16,}`),
	}
	urlPassword = regexp.MustCompile(`(://[^\s/:@"']*:)([^\s/"']+)@`)
	secretName  = regexp.MustCompile(`(?i)` + secretWord + `$`)
	camelHump   = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// IsName reports whether an identifier or a key names a credential, as adminPassword and API_KEY do.
func IsName(name string) bool {
	lower := strings.ToLower(name)
	// The regular expressions are slow, and this is asked of every name in a repo.
	if !slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(lower, ending) }) {
		return false
	}
	return secretName.MatchString(camelHump.ReplaceAllString(name, "${1}_$2"))
}

var endings = strings.Fields("word wd code phrase secret token credential credentials key pin pass")

// Masker masks by name and shape, and also wherever one of its known values appears. The zero value knows none.
type Masker struct{ values []string }

// NewMasker returns a Masker that knows values.
func NewMasker(values []string) Masker {
	values = slices.Clone(values)
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return Masker{slices.Compact(values)}
}

// Mask returns text without its secrets.
func (m Masker) Mask(text string) string {
	// The patterns are slow, so each group runs only on text that it could match.
	if hasLongWord(text) || strings.Contains(text, "-----BEGIN") {
		text = shapes.ReplaceAllString(text, Masked)
	}
	text = urlPassword.ReplaceAllString(text, "${1}"+Masked+"@")
	if lower := strings.ToLower(text); slices.ContainsFunc(labelHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		for _, pattern := range labelled {
			text = pattern.ReplaceAllString(text, "${1}"+Masked)
		}
	}
	for _, value := range m.values {
		text = maskWhole(text, value)
	}
	return text
}

var labelHints = strings.Fields("pass pwd secret token credential key code pin bearer basic")

// hasLongWord reports whether text has a run of a token's characters as long as the shortest of the shapes.
func hasLongWord(text string) bool {
	run := 0
	for _, r := range text {
		if run++; !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r) {
			run = 0
		} else if run >= 14 {
			return true
		}
	}
	return false
}

// maskWhole leaves a short value alone inside a longer word.
func maskWhole(text, value string) string {
	inWord := func(i int) bool {
		return len(value) < 8 && i >= 0 && i < len(text) && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	for from := 0; value != ""; {
		i := strings.Index(text[from:], value)
		if i < 0 {
			break
		}
		if i += from; inWord(i-1) || inWord(i+len(value)) {
			from = i + len(value)
		} else {
			text, from = text[:i]+Masked+text[i+len(value):], i+len(Masked)
		}
	}
	return text
}

// At returns the literal that n gives to a name of a credential, if it does.
func At(n *syntax.Node) (string, bool) {
	var name, value *syntax.Node
	switch n.Type {
	case "variable_declarator", "public_field_definition":
		name, value = n.Field("name"), n.Field("value")
	case "pair":
		name, value = n.Field("key"), n.Field("value")
	case "assignment_expression":
		name, value = n.Field("left"), n.Field("right")
	case "call_expression":
		// jwt.sign(payload, "secret") and its like
		if args := n.Arguments(); len(args) > 1 && args[1].Is("string") &&
			slices.Contains([]string{"sign", "verify", "createHmac"}, n.Field("function").Field("property").Text()) {
			return args[1].StringValue()
		}
	}
	if value = value.Unwrap(); value.Is("binary_expression") {
		value = value.Field("right")
	}
	if !value.Is("string", "template_string", "number") || !IsName(name.Key()) {
		return "", false
	}
	literal := value.Key()
	// A label, a message or a path is not a secret, and masking it everywhere would hide plain words.
	isLabel := secretName.MatchString(literal) && !strings.ContainsAny(literal, "0123456789-") && len(literal) <= len(name.Key())+2
	return literal, len(literal) >= 4 && !isLabel && !strings.HasPrefix(literal, "/")
}
