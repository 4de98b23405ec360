package lines_test

import (
	"fmt"
	"go/format"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/lines"
)

const untidy = `package main
import (
  "os"
  "fmt"
)


//say greets.
func say( ){ fmt.Println(0XFF);os.Exit(0) }
func main() {
    x:=1   
    if (x>0) {
        say()
    }
}`

func TestOnlyChangedLinesAreFormatted(t *testing.T) {
	for name, c := range map[string]struct{ old, edit, want string }{
		"nothing":         {"x:=1", "x:=1", "x:=1"},
		"a changed line":  {"    x:=1   \n", "x:=2\n", "\tx := 2\n"},
		"a new line":      {"        say()\n", "say()\nx++\n", "        say()\n\t\tx++\n"},
		"a removed line":  {"        say()\n", "", ""},
		"at the very end": {"    }\n}", "}\n}\nvar y=1", "    }\n}\n\nvar y = 1\n"},
	} {
		for saved, save := range map[string]func(string) string{
			"LF":           func(s string) string { return s },
			"CRLF and BOM": func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			edited := []byte(strings.Replace(untidy, c.old, c.edit, 1))
			formatted, err := format.Source(edited)
			require.NoError(t, err)
			for _, printed := range [][]byte{edited, formatted} {
				got, err := lines.FormatChanged([]byte(save(untidy)), printed)
				require.NoError(t, err)
				assert.Equal(t, save(strings.Replace(untidy, c.old, c.want, 1)), string(got), "%s, %s", name, saved)
			}
		}
	}
}

func TestManyChangesStaySmall(t *testing.T) {
	var original, edited, want strings.Builder
	for i := range 500 {
		const function = "\nfunc f%d() {\n%s\n  println( %[1]d )\n}\n"
		fmt.Fprintf(&original, function, i, "  a:=0")
		fmt.Fprintf(&edited, function, i, "  b:=0")
		fmt.Fprintf(&want, function, i, "\tb := 0")
	}
	got, err := lines.FormatChanged([]byte("package p\n"+original.String()), []byte("package p\n"+edited.String()))
	require.NoError(t, err)
	assert.Equal(t, "package p\n"+want.String(), string(got))
}

func FuzzFormatChanged(f *testing.F) {
	f.Add(untidy, 60, 0, "var y = `a\n  b`\n")
	f.Add(untidy, 130, 4, "z")
	f.Fuzz(func(t *testing.T, original string, at, cut int, insert string) {
		if at < 0 || cut < 0 || at > len(original) || cut > len(original)-at {
			return
		}
		got, err := lines.FormatChanged([]byte(original), []byte(original[:at]+insert+original[at+cut:]))
		if err == nil {
			_, err = format.Source([]byte(strings.TrimPrefix(string(got), "\uFEFF")))
			require.NoError(t, err)
		}
	})
}
