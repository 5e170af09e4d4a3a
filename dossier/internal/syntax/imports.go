package syntax

// Specifier returns the module that n loads, if n is an import, a re-export, require("...") or import("...").
func (n *Node) Specifier() (string, bool) {
	switch {
	case n.Is("import_statement", "export_statement"):
		if clause := n.First("import_require_clause"); clause != nil {
			n = clause
		}
		return n.Field("source").StringValue()
	case n.Is("call_expression"):
		if callee := n.Field("function"); callee.Is("import") || callee.Is("identifier") && callee.Text() == "require" {
			return n.Field("arguments").Child(0).StringValue()
		}
	}
	return "", false
}

// Specifiers returns every module that the file loads by a literal name, in source order.
func (f *File) Specifiers() []string {
	var found []string
	f.Root.Walk(func(n *Node) bool {
		if specifier, ok := n.Specifier(); ok {
			found = append(found, specifier)
		}
		return true
	})
	return found
}
