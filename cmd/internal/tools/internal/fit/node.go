package fit

import (
	"bytes"
	"encoding/json"
)

// node is a JSON value that keeps the order of its keys.
type node struct {
	// open is '{' or '[' for a container, and 0 for a scalar.
	open     byte
	keys     []string
	children []*node
	scalar   any
}

func parse(decoder *json.Decoder) (*node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	open, isContainer := token.(json.Delim)
	if !isContainer {
		return &node{scalar: token}, nil
	}
	n := &node{open: byte(open)}
	for decoder.More() {
		if n.open == '{' {
			key, err := decoder.Token()
			if err != nil {
				return nil, err
			}
			n.keys = append(n.keys, key.(string))
		}
		child, err := parse(decoder)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	_, err = decoder.Token()
	return n, err
}

// Encode is json.Marshal without the escapes for HTML, which cost tokens and hide text from a filter.
func Encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
