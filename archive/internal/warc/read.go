// Package warc reads and writes WARC records, and the index and package that make a WACZ of them.
package warc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/nlnwa/gowarc/v3"
)

const (
	// MaxRecord bounds one record's block.
	MaxRecord = 2 << 30
	maxHeader = 4 << 20
)

// Magic is how a WARC begins, once it is unpacked.
const Magic = "WARC/"

// ErrCutShort says that a file ends within a record.
var ErrCutShort = errors.New("the file ends within a record")

var (
	headerEnd   = regexp.MustCompile(`\n\r?\n`)
	targetField = regexp.MustCompile(`(?im)^WARC-Target-URI:([^\r\n]*)`)
	lengthField = regexp.MustCompile(`(?im)^Content-Length:[ \t]*(\d+)`)
)

// Record is one record of a WARC. Its block can be read until the callback that was given it returns.
type Record struct {
	record gowarc.WarcRecord
	// URL is its target. The library drops one in angle brackets, which is how wget writes it.
	URL string
	// Damaged means that the block does not have the digest that the record gives.
	Damaged bool
}

// Field returns a field of the record's header, without the angle brackets of an id.
func (r Record) Field(name string) string {
	return r.record.WarcHeader().GetId(name)
}

// Date is the zero time if the record's cannot be read.
func (r Record) Date() time.Time {
	date, _ := r.record.WarcHeader().GetTime(gowarc.WarcDate)
	return date.UTC()
}

// Block reads the record's content from its start.
func (r Record) Block() (*bufio.Reader, error) {
	block, err := r.record.Block().RawBytes()
	return bufio.NewReader(block), err
}

// Read calls each for every record of an unpacked WARC.
func Read(from io.Reader, each func(Record) error) error {
	in := bufio.NewReaderSize(from, maxHeader)
	records := gowarc.NewUnmarshaler(gowarc.WithSkipParseBlock(), gowarc.WithUnknownRecordTypePolicy(gowarc.ErrIgnore))
	for n := 1; ; n++ {
		err := readRecord(in, records, each)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return ErrCutShort
		case err != nil:
			return fmt.Errorf("record %d: %w", n, err)
		}
	}
}

func readRecord(in *bufio.Reader, records gowarc.Unmarshaler, each func(Record) error) error {
	header, err := nextHeader(in)
	if err != nil {
		return err
	}
	var target string
	if field := targetField.FindSubmatch(header); field != nil {
		target = strings.ReplaceAll(strings.Trim(string(field[1]), "<> \t"), " ", "%20")
	}
	record, _, findings, err := records.Unmarshal(in)
	if err != nil {
		return err
	}
	defer record.Close()
	damaged := false
	for _, finding := range findings {
		if errors.As(finding, new(*gowarc.ContentLengthError)) {
			return io.ErrUnexpectedEOF
		}
		damaged = damaged || strings.HasPrefix(finding.Error(), "block:")
	}
	return each(Record{record, target, damaged})
}

// nextHeader looks ahead, because the library would take a record of any size.
func nextHeader(in *bufio.Reader) ([]byte, error) {
	if err := skipToRecord(in); err != nil {
		return nil, err
	}
	for size := 1 << 10; size <= maxHeader; size *= 4 {
		head, err := in.Peek(size)
		if end := headerEnd.FindIndex(head); end != nil {
			return head[:end[0]], checkLength(head[:end[0]])
		}
		if errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("its header is larger than the limit of %d MiB", maxHeader>>20)
}

// skipToRecord passes over the few bytes by which some tools misjudge a record's length.
func skipToRecord(in *bufio.Reader) error {
	const slack = 64
	head, err := in.Peek(slack)
	if at := bytes.Index(head, []byte(Magic)); at >= 0 {
		_, err := in.Discard(at)
		return err
	}
	if err != nil {
		return err
	}
	return errors.New("it does not begin where the record before it ends, so the file is damaged; copy it again")
}

func checkLength(header []byte) error {
	field := lengthField.FindSubmatch(header)
	if field == nil {
		return errors.New("it has no Content-Length, so the file is damaged; copy it again")
	}
	if size, _ := strconv.ParseInt(string(field[1]), 10, 64); size > MaxRecord {
		return fmt.Errorf("it is larger than the limit of %d MiB", MaxRecord>>20)
	}
	return nil
}
