package gatereport

import (
	"cmp"
	"strings"

	"github.com/clonegate/clonegate/gate"
)

// causeCard is one cause in the HTML report.
type causeCard struct {
	gate.Cause
	Number int
	Anchor string
	Way    []string
	Lines  []sourceLine
	// Film is nil without screenshots.
	Film   *film
	Charts []*chart
	Rows   fieldRows
	Accept string
	Note   string
	Sides  gate.Both[gate.Side]
}

// sourceLine is a line of code. On the cause's own line, Changed is the part that is new, if that can be told.
type sourceLine struct {
	Number                 int
	IsCause                bool
	Before, Changed, After string
}

func cardOf(r *gate.Report, number int, c gate.Cause) *causeCard {
	fields := FieldsOf(r, c)
	card := &causeCard{
		Cause: c, Number: number, Way: stepsOf(r, c), Film: filmOf(r, causeStops(r, c)), Rows: rowsOf(r, fields, maxRowsEach),
		Accept: acceptCommand(r, c), Note: noteOf(c), Sides: r.Sides,
	}
	if c.Source != nil {
		card.Lines = sourceLines(c.Source)
	}
	for _, f := range fields {
		if curves := chartOf(f); curves != nil && len(card.Charts) < maxChartsEach {
			card.Charts = append(card.Charts, curves)
		}
	}
	return card
}

func sourceLines(s *gate.Source) (lines []sourceLine) {
	context, first := s.Context, cmp.Or(s.FirstLine, s.Line)
	if s.Line < first || s.Line >= first+len(context) {
		context, first = []string{s.Excerpt}, s.Line
	}
	for i, text := range context {
		line := sourceLine{Number: first + i, IsCause: first+i == s.Line, Before: text}
		// Code that stands twice on the line could be marked in the wrong place.
		if line.IsCause && s.To != "" && strings.Count(text, s.To) == 1 {
			line.Before, line.After, _ = strings.Cut(text, s.To)
			line.Changed = s.To
		}
		lines = append(lines, line)
	}
	return lines
}
