package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/settings/namelist"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

// Shape is what a flag or a tool's schema needs to know of a kind of value.
type Shape struct {
	// Type and, for an array, Items are JSON Schema's.
	Type, Items string
	Choices     []string
	// Least and Most bound a number.
	Least, Most float64
}

// kind says how a T is written and checked.
type kind[T any] struct {
	Shape
	// read serves files and flags, and tools too unless there is a readArgument.
	read, readArgument func(yamlfile.Value) T
	// amend stands in for read where a value changes only a part of the earlier one.
	amend func(v yamlfile.Value, earlier T) T
	// check, which may be nil, sees the values of Go programs too. It returns the value's normal form.
	check func(name wording.Term, value T) (T, error)
	// paths, which may be nil, returns the files and folders that a value names.
	paths func(T) []string
}

// mapped is k for a field that holds its value in another form.
func mapped[From, To any](k kind[From], convert func(From) To) kind[To] {
	return kind[To]{Shape: k.Shape, read: func(v yamlfile.Value) To { return convert(k.read(v)) }}
}

func onOff() kind[bool] { return kind[bool]{Shape: Shape{Type: "boolean"}, read: yamlfile.Value.Bool} }

func text() kind[string] {
	return kind[string]{Shape: Shape{Type: "string"}, read: yamlfile.Value.Text}
}

func texts() kind[[]string] {
	return kind[[]string]{Shape: Shape{Type: "array", Items: "string"}, read: yamlfile.Value.Texts}
}

func choice[T ~string](choices ...string) kind[T] {
	return kind[T]{
		Shape: Shape{Type: "string", Choices: choices},
		read:  func(v yamlfile.Value) T { return T(v.OneOf(choices...)) },
		check: func(name wording.Term, value T) (T, error) {
			v := yamlfile.Of(name, value)
			return T(v.OneOf(choices...)), v.Err()
		},
	}
}

// comparison takes either spelling of behaviour.
func comparison() kind[Comparison] {
	k := choice[Comparison]("strict", "behaviour", "behavior", "visible")
	check := k.check
	k.check = func(name wording.Term, written Comparison) (Comparison, error) {
		mode, err := check(name, written)
		if mode == "behavior" {
			mode = "behaviour"
		}
		return mode, err
	}
	return k
}

func number[T int | int64 | uint32 | float64](least, most float64) kind[T] {
	k := kind[T]{Shape: Shape{Type: "integer", Least: least, Most: most}, read: func(v yamlfile.Value) T { return T(v.Whole(least, most)) }}
	if _, fractional := any(T(0)).(float64); fractional {
		k.Type, k.read = "number", func(v yamlfile.Value) T { return T(v.Number(least, most)) }
	}
	k.check = func(name wording.Term, value T) (T, error) {
		v := yamlfile.Of(name, value)
		return k.read(v), v.Err()
	}
	return k
}

// With these values a page does without its file's against, or a file that it names.
const (
	OwnReplay = "own-replay"
	noFile    = "none"
)

func file() kind[string] {
	k := text()
	k.paths = func(path string) []string { return []string{path} }
	k.read = func(v yamlfile.Value) string {
		if v.InFile() && v.Value == noFile {
			return ""
		}
		return v.Path()
	}
	return k
}

// newFolder covers the folder above too, because an archive is staged there.
func newFolder() kind[string] {
	k := file()
	k.paths = func(path string) []string { return []string{path, filepath.Dir(filepath.Clean(path))} }
	return k
}

func target() kind[string] {
	k := text()
	k.paths = TargetPaths
	k.read = func(v yamlfile.Value) string {
		if v.InFile() && v.Value == OwnReplay {
			return ""
		}
		return ReadTarget(v)
	}
	return k
}

// names may each be several, with commas between.
func names() kind[[]string] {
	k := texts()
	k.check = namelist.Split
	return k
}

// hosts refuses a rule that could never match, which would otherwise block everything or nothing in silence.
func hosts() kind[[]string] {
	k := texts()
	k.check = func(name wording.Term, items []string) ([]string, error) {
		rules, err := namelist.Split(name, items)
		for _, rule := range rules {
			if rest := strings.TrimPrefix(rule, "*."); rest == "" || strings.ContainsAny(rest, "/*@?#") {
				return nil, wording.Errorf("%v %q is not a host; write one like example.com, example.com:8080 or *.example.com", name, rule)
			}
		}
		return rules, err
	}
	return k
}

func requests() kind[[]string] {
	k := texts()
	k.check = func(_ wording.Term, patterns []string) ([]string, error) {
		_, err := explore.ParseExemptions(patterns)
		return patterns, err
	}
	return k
}

func addressPatterns() kind[[]string] {
	k := texts()
	k.check = func(name wording.Term, patterns []string) ([]string, error) {
		for _, pattern := range patterns {
			if isPath := strings.HasPrefix(pattern, "/"); !isPath && !strings.HasPrefix(pattern, "http") || isPath && strings.Trim(pattern, "/*") == "" {
				return nil, wording.Errorf("%v %q must name a part of the app, as /api/* or https://api.example.com/* does", name, pattern)
			}
		}
		return patterns, nil
	}
	return k
}

func share() kind[string] {
	k := text()
	k.check = func(_ wording.Term, written string) (string, error) {
		_, err := shard.Parse(written)
		return written, err
	}
	return k
}

func allowEntries() kind[[]AllowEntry] {
	return kind[[]AllowEntry]{check: func(_ wording.Term, entries []AllowEntry) ([]AllowEntry, error) {
		for _, entry := range entries {
			if err := entry.Validate(); err != nil {
				return nil, err
			}
		}
		return entries, nil
	}}
}

// motion is on or off to people, and the media feature's value in an archive.
func motion() kind[string] {
	k := mapped(onOff(), Motion)
	k.check = choice[string](Motion(true), Motion(false)).check
	return k
}

// Motion returns the value of prefers-reduced-motion.
func Motion(reduced bool) string {
	if reduced {
		return "reduce"
	}
	return "no-preference"
}

// moment is in milliseconds since 1970.
func moment() kind[int64] {
	return kind[int64]{Shape: Shape{Type: "string"}, check: notZero, read: func(v yamlfile.Value) int64 {
		if ms, err := strconv.ParseInt(v.Text(), 10, 64); err == nil && ms > 0 {
			return ms
		}
		for _, layout := range []string{time.RFC3339, time.DateOnly} {
			if at, err := time.Parse(layout, v.Value); err == nil {
				return at.UnixMilli()
			}
		}
		v.Refuse("write it like 2030-01-31T12:00:00Z, or as milliseconds since 1970")
		return 0
	}}
}

func notZero(name wording.Term, ms int64) (int64, error) {
	if ms == 0 {
		return 0, wording.Errorf("%v is the first moment of 1970, which reads as none; give another", name)
	}
	return ms, nil
}

// milliseconds is a time with its unit, but whole seconds to a tool.
func milliseconds() kind[int64] {
	const mostSeconds = 600
	return kind[int64]{
		Shape: Shape{Type: "integer", Least: 1, Most: mostSeconds}, read: yamlfile.Value.Milliseconds, check: number[int64](1, 1e12).check,
		readArgument: func(v yamlfile.Value) int64 { return 1000 * v.Whole(1, mostSeconds) },
	}
}

func byteCount() kind[int64] {
	units := map[string]float64{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}
	return kind[int64]{Shape: Shape{Type: "string"}, check: number[int64](1, 1<<50).check, read: func(v yamlfile.Value) int64 {
		written := strings.ToLower(v.Text())
		digits := strings.TrimRight(written, "kmgib ")
		count, err := strconv.ParseFloat(digits, 64)
		size := count * units[strings.TrimSpace(written[len(digits):])]
		if err != nil || !(size >= 1 && size < 1<<50) {
			v.Refuse("write it like 512MiB or 2GiB")
		}
		return int64(size)
	}}
}

// Size is a window's size in CSS pixels.
type Size struct{ Width, Height int }

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

const (
	maxSide  = 8192
	maxSizes = 2000
)

func (s Size) check(scale float64) error {
	if min(s.Width, s.Height) < 16 || float64(max(s.Width, s.Height))*scale > maxSide {
		return fmt.Errorf("the viewport %s is out of range; give each side from 16 to %d device pixels", s, maxSide)
	}
	return nil
}

// sizes is a list only in a file.
func sizes() kind[[]Size] {
	return kind[[]Size]{
		Shape: Shape{Type: "string"},
		read: func(v yamlfile.Value) (all []Size) {
			for _, item := range v.List() {
				size := readSize(item)
				item.Check(size.check(1))
				if slices.Contains(all, size) || len(all) == maxSizes {
					item.Fail("each viewport must be listed once, and there may be %d", maxSizes)
				}
				if v.Err() != nil {
					return nil
				}
				all = append(all, size)
			}
			return all
		},
		check: func(_ wording.Term, all []Size) ([]Size, error) {
			for _, size := range all {
				if err := size.check(0); err != nil {
					return nil, err
				}
			}
			return all, nil
		},
	}
}

func readSize(v yamlfile.Value) (size Size) {
	if len(v.Content) > 0 {
		for _, side := range v.Mapping("width", "height") {
			*map[string]*int{"width": &size.Width, "height": &size.Height}[side.Key] = int(side.Whole(1, 1e6))
		}
		return size
	}
	across, down, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(v.Text()), "×", "x"), "x")
	size.Width, _ = strconv.Atoi(strings.TrimSpace(across))
	size.Height, _ = strconv.Atoi(strings.TrimSpace(down))
	if size.Width <= 0 || size.Height <= 0 {
		v.Refuse("write a width and a height, like 1280x720")
	}
	return size
}
