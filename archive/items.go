package archive

import (
	"bytes"
	"fmt"
)

// checkItems refuses JSON whose lists hold too much. Decoding gives an item of three bytes a struct
// of a hundred or more, so a file within its size limit could still fill the memory.
func checkItems(file string, content []byte) error {
	limit := maxRecordItems
	if file == harFile {
		limit = maxHARItems
	}
	if bytes.Count(content, []byte(",")) < limit {
		return nil
	}
	var open []byte
	items, inString := 0, false
	for i := 0; i < len(content); i++ {
		switch c := content[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[', c == '{':
			open = append(open, c)
		case len(open) == 0:
		case c == ']', c == '}':
			open = open[:len(open)-1]
		case c == ',' && open[len(open)-1] == '[':
			if items++; items >= limit {
				return fmt.Errorf("the lists of %s hold more than the limit of %d items", file, limit)
			}
		}
	}
	return nil
}
