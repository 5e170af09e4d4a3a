package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/sys/display"
)

// Suite is a named list of cases. Write works out the counts.
type Suite struct {
	Name  string
	Cases []Case
}

// Case passes unless its outcome says otherwise. Its text may be untrusted.
type Case struct {
	Name     string
	Class    string // the suite's name when empty
	Duration time.Duration
	Outcome  Outcome
	Type     string // the kind of failure or error, such as SURVIVED
	Message  string // one line
	Detail   string // any number of lines; a passing case shows them as its output
}

// Outcome is the name of the element that marks a case as not passed.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = ""
	Failure Outcome = "failure"
	Error   Outcome = "error"
	Skipped Outcome = "skipped"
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

// Write writes the suites as one JUnit XML document.
func Write(w io.Writer, name string, suites ...Suite) error {
	var document junitXMLSuites
	document.Name = display.Plain(name)
	taken := map[[2]string]bool{}
	for _, suite := range suites {
		var element junitXMLSuite
		element.Name = display.Plain(suite.Name)
		for _, testCase := range suite.Cases {
			if testCase.Class == "" {
				testCase.Class = suite.Name
			}
			// GitLab keeps only the first case of a name.
			for name, n := testCase.Name, 2; taken[[2]string{testCase.Class, testCase.Name}]; n++ {
				testCase.Name = fmt.Sprintf("%s (%d)", name, n)
			}
			taken[[2]string{testCase.Class, testCase.Name}] = true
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

func (t *junitXMLTotals) add(c Case) {
	t.Tests++
	t.Time += junitSeconds(c.Duration)
	switch c.Outcome {
	case Failure:
		t.Failures++
	case Error:
		t.Errors++
	case Skipped:
		t.Skipped++
	}
}

func (c Case) element() junitXMLCase {
	element := junitXMLCase{Name: display.Plain(c.Name), Class: display.Plain(c.Class), Time: junitSeconds(c.Duration)}
	lines := strings.Split(c.Detail, "\n")
	for i, line := range lines {
		lines[i] = display.Plain(line)
	}
	detail := strings.Join(lines, "\n")
	if c.Outcome == Passed {
		element.Output = detail
		return element
	}
	element.Outcome = &junitXMLOutcome{
		XMLName: xml.Name{Local: string(c.Outcome)},
		Type:    display.Plain(c.Type), Message: display.Plain(c.Message), Detail: detail,
	}
	return element
}
