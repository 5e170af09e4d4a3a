package archive

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/textfile"
)

// maxImportBytes bounds a HAR file. It is read one entry at a time, so memory follows the largest entry.
const maxImportBytes = 2 << 30

// The foreign types are HAR as other tools write it: any field may be absent, null or of a neighbouring type.

type foreignLog struct {
	Creator, Browser foreignTool
	Pages            []struct{ ID looseText }
}

type foreignTool struct{ Name, Version looseText }

type foreignEntry struct {
	Page     looseText `json:"pageref"`
	Started  looseText `json:"startedDateTime"`
	Resource looseText `json:"_resourceType"`
	Request  struct {
		Method, URL looseText
		Headers     []foreignHeader
		PostData    foreignContent
	}
	Response struct {
		Status, BodySize         looseNumber
		HTTPVersion, RedirectURL looseText
		Headers                  []foreignHeader
		Content                  foreignContent
		Error                    looseText `json:"_error"`
		FailureText              looseText `json:"_failureText"`
	}
	Timings  struct{ Blocked, DNS, Connect, Send, Wait, Receive looseNumber }
	Messages *[]foreignMessage `json:"_webSocketMessages"`
}

type foreignHeader struct{ Name, Value looseText }

// foreignContent is a response's content or a request's postData.
type foreignContent struct {
	Size               *looseNumber
	MimeType, Encoding looseText
	Text               string
	File               looseText `json:"_file"`
	Params             []struct{ Name, Value, FileName, ContentType looseText }
}

type foreignMessage struct {
	Type, Data   looseText
	Time, Opcode looseNumber
}

func (t foreignTool) String() string { return strings.TrimSpace(string(t.Name + " " + t.Version)) }

func (l foreignLog) firstPage() string {
	if len(l.Pages) == 0 {
		return ""
	}
	return string(l.Pages[0].ID)
}

// looseText reads a string, a number, or a list of strings, which it joins by newlines.
type looseText string

func (t *looseText) UnmarshalJSON(content []byte) error {
	var lines []string
	if json.Unmarshal(content, (*string)(t)) == nil {
		return nil
	}
	if json.Unmarshal(content, &lines) == nil {
		*t = looseText(strings.Join(lines, "\n"))
	} else if content[0] != '{' && content[0] != '[' {
		*t = looseText(content)
	}
	return nil
}

// looseNumber reads a number, quoted or not. Anything else is 0.
type looseNumber float64

func (n *looseNumber) UnmarshalJSON(content []byte) error {
	if number, err := strconv.ParseFloat(strings.Trim(string(content), `"`), 64); err == nil && math.Abs(number) < 1e18 {
		*n = looseNumber(number)
	}
	return nil
}

func readForeign(from io.Reader, each func(foreignEntry) error) (log foreignLog, err error) {
	in := bufio.NewReaderSize(from, 64<<10)
	if _, err := in.Peek(1); err != nil {
		return log, errors.New("it is empty")
	}
	decoder := json.NewDecoder(textfile.NewReader(in))
	count := 0
	readEntry := func() error {
		var entry foreignEntry
		if count++; count > maxEntries {
			return errTooManyEntries
		}
		err := decoder.Decode(&entry)
		if err == nil {
			err = each(entry)
		}
		if err != nil {
			return fmt.Errorf("entry %d: %w", count, explainJSON(err))
		}
		return nil
	}
	skip := func() error { return decoder.Decode(new(json.RawMessage)) }
	err = readMembers(decoder, func(name string) error {
		if name != "log" {
			return skip()
		}
		return readMembers(decoder, func(name string) error {
			if name == "entries" {
				return readGroup(decoder, '[', readEntry)
			}
			if into, wanted := map[string]any{"creator": &log.Creator, "browser": &log.Browser, "pages": &log.Pages}[name]; wanted {
				return decoder.Decode(into)
			}
			return skip()
		})
	})
	if err != nil {
		return log, explainJSON(err)
	}
	if count == 0 {
		return log, errors.New("it has no log.entries, so it is not a HAR file or nothing was recorded; open the network panel, reload the page, and save the HAR again")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return log, errors.New("more follows the end of the HAR; import one HAR at a time")
	}
	return log, nil
}

// readGroup calls item for each item of the object or array that comes next. A null has none.
func readGroup(decoder *json.Decoder, opening json.Delim, item func() error) error {
	token, err := decoder.Token()
	if err != nil || token == nil {
		return err
	}
	if token != opening {
		return errors.New(`it is not a HAR file, which has the form {"log": {"entries": [...]}}`)
	}
	for decoder.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

func readMembers(decoder *json.Decoder, member func(name string) error) error {
	return readGroup(decoder, '{', func() error {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string)
		return member(strings.ToLower(name))
	})
}

func explainJSON(err error) error {
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file ends too soon; save or copy it again")
	case errors.As(err, &syntax):
		return fmt.Errorf("it is no WARC or zip, and not valid JSON, as a HAR file is: %s", syntax.Error())
	case errors.As(err, &mistyped):
		return fmt.Errorf("%s is a JSON %s, which a HAR file does not have there", cmp.Or(strings.ToLower(mistyped.Field), "it"), mistyped.Value)
	}
	return err
}
