package source

import "testing"

func FuzzIgnore(f *testing.F) {
	f.Add("*.log\n!/a/**/b[!x]/\n\\# \\ ", "a/b/c.log")
	f.Fuzz(func(t *testing.T, text, name string) {
		if parseIgnore(".", text+"\n!*").ignores("x"+name, false) && parseIgnore(".", "*").ignores("x"+name, false) {
			t.Fatal("the last rule did not decide")
		}
	})
}
