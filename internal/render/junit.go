package render

import (
	"encoding/xml"
	"io"
	"strconv"
	"strings"
	"time"
)

// junitSuite is a named list of cases. writeJUnit works out the counts.
type junitSuite struct {
	Name  string
	Cases []junitCase
}

// junitCase passes unless its outcome says otherwise. Its text may be untrusted.
type junitCase struct {
	Name     string
	Class    string // the suite's name when empty
	Duration time.Duration
	Outcome  junitOutcome
	Type     string // the kind of failure or error, such as SURVIVED
	Message  string // one line
	Detail   string // any number of lines; a passing case shows them as its output
}

// junitOutcome is the name of the element that marks a case as not passed.
type junitOutcome string

const (
	junitPassed  junitOutcome = ""
	junitFailure junitOutcome = "failure"
	junitError   junitOutcome = "error"
	junitSkipped junitOutcome = "skipped"
)

type junitXMLSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitXMLTotals
	Suites []junitXMLSuite `xml:"testsuite"`
}

type junitXMLSuite struct {
	junitXMLTotals
	Cases []junitXMLCase `xml:"testcase"`
}

type junitXMLTotals struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Skipped  int          `xml:"skipped,attr"`
	Time     junitSeconds `xml:"time,attr"`
}

type junitXMLCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Time    junitSeconds `xml:"time,attr"`
	Outcome *junitXMLOutcome
	Output  string `xml:"system-out,omitempty"`
}

type junitXMLOutcome struct {
	XMLName xml.Name
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr,omitempty"`
	Detail  string `xml:",chardata"`
}

type junitSeconds time.Duration

func (s junitSeconds) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, time.Duration(s).Seconds(), 'f', 3, 64), nil
}

// writeJUnit writes the suites as one JUnit XML document.
func writeJUnit(w io.Writer, name string, suites ...junitSuite) error {
	var document junitXMLSuites
	document.Name = Plain(name)
	for _, suite := range suites {
		var element junitXMLSuite
		element.Name = Plain(suite.Name)
		for _, testCase := range suite.Cases {
			if testCase.Class == "" {
				testCase.Class = suite.Name
			}
			element.Cases = append(element.Cases, testCase.element())
			element.add(testCase)
			document.add(testCase)
		}
		document.Suites = append(document.Suites, element)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

func (t *junitXMLTotals) add(c junitCase) {
	t.Tests++
	t.Time += junitSeconds(c.Duration)
	switch c.Outcome {
	case junitFailure:
		t.Failures++
	case junitError:
		t.Errors++
	case junitSkipped:
		t.Skipped++
	}
}

func (c junitCase) element() junitXMLCase {
	element := junitXMLCase{Name: Plain(c.Name), Class: Plain(c.Class), Time: junitSeconds(c.Duration)}
	lines := strings.Split(c.Detail, "\n")
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	detail := strings.Join(lines, "\n")
	if c.Outcome == junitPassed {
		element.Output = detail
		return element
	}
	element.Outcome = &junitXMLOutcome{
		XMLName: xml.Name{Local: string(c.Outcome)},
		Type:    Plain(c.Type), Message: Plain(c.Message), Detail: detail,
	}
	return element
}
