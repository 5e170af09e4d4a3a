package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Hints are what the app's own script says that a visitor might enter.
type Hints struct {
	// Keys are named as a step names them, such as Escape, k or Control+k.
	Keys []string
	// Numbers and Words are those that the script compares something with.
	Numbers []string
	Words   []string
	// Queries are the media queries in the text of style sheets, and the window widths that scripts compare with, written as such.
	Queries []string
	// Lengths are the numbers that a text's length may be compared with.
	Lengths []string
	// Asked are the conditions that it reads by other means, each as a word of a query, and Reads what it reads of events and fields.
	Asked, Reads []string
}

// keyReach is how many tokens from the reading of a key its literals may stand.
const keyReach = 250

var (
	readsKey  = regexp.MustCompile(`^(key|code|keyCode|which|charCode)$`)
	namedKey  = regexp.MustCompile(`^(Enter|Escape|Tab|Backspace|Delete|Home|End|PageUp|PageDown|Arrow(Left|Right|Up|Down)|Space|F\d)$`)
	codedKey  = regexp.MustCompile(`^(?:Key|Digit)([A-Z\d])$`)
	keyName   = regexp.MustCompile(`(?i)key|enter|esc`)
	compares  = regexp.MustCompile(`^(===?|!==?|[<>]=?|case)$`)
	matchesBy = regexp.MustCompile(`^(includes|startsWith|endsWith|indexOf|has)$`)
	plainWord = regexp.MustCompile(`^[\pL\pN][\pL\pN @._-]{1,30}$`)
	typeNames = strings.Fields("undefined function object string number boolean symbol bigint production development")
	modifiers = map[string]string{"ctrlKey": "Control+", "metaKey": "Meta+", "altKey": "Alt+", "shiftKey": "Shift+"}
	askedBy   = map[string]string{
		"devicePixelRatio": "pixel-ratio", "toLocaleDateString": "time zone", "toLocaleTimeString": "time zone", "DateTimeFormat": "time zone", "getDate": "time zone", "getHours": "time zone",
	}
	orders     = regexp.MustCompile(`^[<>]=?$`)
	namesLimit = regexp.MustCompile(`(?i)min|max|limit`)
	rarelyRead = strings.Fields("ctrlKey shiftKey isComposing selectionStart")
	keyCodes   = map[int]string{
		8: "Backspace", 9: "Tab", 13: "Enter", 27: "Escape", 32: "Space", 33: "PageUp", 34: "PageDown", 35: "End", 36: "Home",
		37: "ArrowLeft", 38: "ArrowUp", 39: "ArrowRight", 40: "ArrowDown", 46: "Delete", 191: "/",
	}
)

// HintsIn reads the literals of files.
func HintsIn(files []*File) (hints Hints) {
	// The smaller a file, the likelier it is all the app's own.
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b *File) int { return len(a.Content) - len(b.Content) }) {
		file.hinted.Do(file.readHints)
		for all, more := range map[*[]string][]string{
			&hints.Keys: file.hints.Keys, &hints.Numbers: file.hints.Numbers, &hints.Words: file.hints.Words, &hints.Queries: file.hints.Queries,
			&hints.Lengths: file.hints.Lengths, &hints.Asked: file.hints.Asked, &hints.Reads: file.hints.Reads,
		} {
			for _, value := range more {
				add(all, value)
			}
		}
	}
	return hints
}

// maxHints bounds each list.
const maxHints = 100

func add(list *[]string, value string) {
	if value != "" && len(*list) < maxHints && !slices.Contains(*list, value) {
		*list = append(*list, value)
	}
}

var mediaRule = regexp.MustCompile(`@media([^{;]{1,200})\{`)

func (f *File) readHints() {
	if f.Language == Style {
		for _, match := range mediaRule.FindAllStringSubmatch(f.Content, -1) {
			add(&f.hints.Queries, match[1])
		}
	}
	if f.Language == Style || f.Language == Data || !f.isOwnFile() {
		return
	}
	f.Tokens()
	for _, s := range f.scripts {
		s.addHints(&f.hints)
	}
}

func (s *script) addHints(hints *Hints) {
	f := s.file
	text := func(i int) string {
		if i < 0 || i >= len(s.offsets) {
			return ""
		}
		return f.textOf(s.first + i)
	}
	// A length that is compared with a name gets its limit from an argument or a constant.
	hasNamedLength := false
	for i := range s.offsets {
		hasNamedLength = hasNamedLength || text(i) == "length" && orders.MatchString(text(i+1)) && f.isOwn(s.first+i) && namesLimit.MatchString(text(i+2))
	}
	// A bundle's own code comes after its libraries.
	for i := len(s.offsets) - 1; i >= 0; i-- {
		if !f.isOwn(s.first + i) {
			continue
		}
		kind := f.tokens[s.first+i].kind
		compared := compares.MatchString(text(i-1)) || compares.MatchString(text(i+1))
		switch {
		case kind == word && askedBy[text(i)] != "":
			add(&hints.Asked, askedBy[text(i)])
		case kind == word && slices.Contains(rarelyRead, text(i)):
			add(&hints.Reads, text(i))
		case kind == number && (text(i-2) == "innerWidth" || text(i-2) == "clientWidth") && compared:
			add(&hints.Queries, "(width "+text(i-1)+" "+text(i)+"px)")
		case kind == number && compared && text(i-2) == "length":
			add(&hints.Lengths, text(i))
		case kind == number && compared && len(text(i)) < 10:
			add(&hints.Numbers, text(i))
		case kind == number && hasNamedLength && (text(i-1) == "," && strings.Contains(",)", text(i+1)) || namesLimit.MatchString(text(i-2))):
			add(&hints.Lengths, text(i))
		case kind == quoted && (compared || text(i+1) == ":" || matchesBy.MatchString(text(i-2))):
			if value := unquote(text(i)); plainWord.MatchString(value) && !slices.Contains(typeNames, value) && !namedKey.MatchString(value) {
				add(&hints.Words, value)
			}
		case kind == word && text(i+1) == ":" && len(text(i)) > 3 && text(i) == strings.ToUpper(text(i)):
			add(&hints.Words, text(i))
		case kind == word && readsKey.MatchString(text(i)) && (text(i-1) == "." || text(i+1) == "}"):
			for _, key := range s.keysNear(i, text) {
				add(&hints.Keys, key)
			}
		}
	}
}

// keysNear lists the keys whose names or codes stand near the token that reads one, and each letter with the modifiers that are read there.
func (s *script) keysNear(at int, text func(int) string) (keys []string) {
	var held []string
	byNumber := text(at) != "key" && text(at) != "code"
	for i := max(0, at-keyReach); i < min(len(s.offsets), at+keyReach); i++ {
		switch kind := s.file.tokens[s.first+i].kind; {
		case modifiers[text(i)] != "" && !slices.Contains(held, modifiers[text(i)]):
			held = append(held, modifiers[text(i)])
		case kind == quoted && (compares.MatchString(text(i-1)) || compares.MatchString(text(i+1)) || strings.ContainsAny(text(i+1), ":,]")):
			keys = append(keys, keyNamed(unquote(text(i))))
		case kind == word && text(i+1) == ":" && len(text(i)) > 2:
			keys = append(keys, keyNamed(text(i)))
		case kind == number && byNumber && (compares.MatchString(text(i-1)) || compares.MatchString(text(i+1)) || text(i+1) == ":" || keyName.MatchString(text(i-2))):
			keys = append(keys, keyCoded(text(i)))
		}
	}
	for _, key := range keys {
		for _, modifier := range held {
			if key != "" {
				keys = append(keys, modifier+key)
			}
		}
	}
	return keys
}

func unquote(literal string) string { return literal[1:max(1, len(literal)-1)] }

func keyNamed(name string) string {
	switch coded := codedKey.FindStringSubmatch(name); {
	case coded != nil:
		return strings.ToLower(coded[1])
	case name == " ":
		return "Space"
	case namedKey.MatchString(name), len(name) == 1 && name[0] > ' ' && name[0] <= '~':
		return name
	}
	return ""
}

func keyCoded(literal string) string {
	code, _ := strconv.Atoi(literal)
	if code >= '0' && code <= '9' || code >= 'A' && code <= 'Z' {
		return strings.ToLower(string(rune(code)))
	}
	return keyCodes[code]
}
