package warc

import (
	"compress/gzip"
	"io"
	"time"

	"github.com/nlnwa/gowarc/v3"
)

// Draft is a record to write.
type Draft struct {
	Type, ContentType string
	// URL is empty for a record about the whole file.
	URL  string
	Date time.Time
	// Fields are further fields of its header, as name and value.
	Fields [][2]string
	Block  io.Reader
}

// Written says where a record stands in its file.
type Written struct {
	// ID is in angle brackets, as other records refer to it.
	ID             string
	Offset, Length int64
}

// Writer writes a WARC 1.1.
type Writer struct {
	to     counter
	packer *gzip.Writer
}

// NewWriter makes a writer. With packed, each record is a gzip member, so that it can be read alone.
func NewWriter(to io.Writer, packed bool) *Writer {
	w := &Writer{to: counter{to: to}}
	if packed {
		w.packer = gzip.NewWriter(nil)
	}
	return w
}

// Write adds a record, with its id, length and block digest.
func (w *Writer) Write(draft Draft) (Written, error) {
	record, err := build(draft)
	if err != nil {
		return Written{}, err
	}
	defer record.Close()
	start := w.to.size
	if err := w.marshal(record); err != nil {
		return Written{}, err
	}
	return Written{record.WarcHeader().Get(gowarc.WarcRecordID), start, w.to.size - start}, nil
}

var recordTypes = map[string]gowarc.RecordType{
	"warcinfo": gowarc.Warcinfo, "request": gowarc.Request, "response": gowarc.Response, "revisit": gowarc.Revisit, "metadata": gowarc.Metadata,
}

func build(draft Draft) (gowarc.WarcRecord, error) {
	builder := gowarc.NewRecordBuilder(recordTypes[draft.Type], gowarc.WithSkipParseBlock(), gowarc.WithAddMissingDigest(true))
	builder.AddWarcHeaderTime(gowarc.WarcDate, draft.Date.Truncate(time.Millisecond))
	if draft.URL != "" {
		builder.AddWarcHeader(gowarc.WarcTargetURI, draft.URL)
	}
	builder.AddWarcHeader(gowarc.ContentType, draft.ContentType)
	for _, field := range draft.Fields {
		builder.AddWarcHeader(field[0], field[1])
	}
	if _, err := builder.ReadFrom(draft.Block); err != nil {
		builder.Close()
		return nil, err
	}
	record, _, err := builder.Build()
	return record, err
}

func (w *Writer) marshal(record gowarc.WarcRecord) error {
	if w.packer == nil {
		_, _, err := gowarc.NewMarshaler().Marshal(&w.to, record, 0)
		return err
	}
	w.packer.Reset(&w.to)
	if _, _, err := gowarc.NewMarshaler().Marshal(w.packer, record, 0); err != nil {
		return err
	}
	return w.packer.Close()
}

type counter struct {
	to   io.Writer
	size int64
}

func (c *counter) Write(p []byte) (int, error) {
	n, err := c.to.Write(p)
	c.size += int64(n)
	return n, err
}
