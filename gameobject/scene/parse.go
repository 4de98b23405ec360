package scene

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

type file struct {
	name       string
	hasAnchors bool
}

var errEmpty = errors.New(`the file is empty: it needs at least "version: 1"`)

// parse returns the top value of a file that is within the limits.
func parse(name string, data []byte) (*value, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &Error{File: name, Err: err}
	}
	isText := utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
	for line, rest := 1, data; len(rest) > 0 && !isText; line++ {
		var text []byte
		if text, rest, _ = bytes.Cut(rest, []byte("\n")); !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			return nil, &Error{File: name, Line: line, Err: errors.New("the text is not UTF-8: save the file as UTF-8")}
		}
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, &Error{File: name, Err: errEmpty}
	}
	f := &file{name: name}
	parseText := f.parseYAML
	if strings.EqualFold(path.Ext(name), ".json") {
		parseText = parseJSON
	}
	root, line, err := parseText(data)
	if err != nil {
		return nil, &Error{File: name, Line: line, Err: err}
	}
	return &value{node: &root, file: f}, nil
}

var (
	yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	falseSpace  = regexp.MustCompile(`(?m)^ *[\t\x{a0}]|:\x{a0}`)
)

// explainYAML takes the line out of the parser's message, and points out a
// likely cause that cannot be seen in an editor.
func explainYAML(data []byte, err error) (int, error) {
	m := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(m[1]) // 0 if the message has no line
	line = cmp.Or(faultyLine(data, err.Error()), line)
	if at := falseSpace.FindIndex(data); at != nil {
		m[2] += fmt.Sprintf(" (line %d has a tab or no-break space where YAML needs plain spaces)", 1+bytes.Count(data[:at[0]], []byte("\n")))
	}
	return line, errors.New("not valid YAML: " + m[2])
}

// faultyLine returns the line that causes the parser's message, which itself often gives
// the line where the enclosing list or mapping begins. It returns 0 if it cannot tell.
//
// The parser looks a little way ahead, so the line is among the last that it
// reads: the one without which the message is not the same.
func faultyLine(data []byte, message string) int {
	const mostTried = 8
	whole := &lineReader{rest: data}
	messageOf(whole)
	read := data[:len(data)-len(whole.rest)]
	for tried := 0; tried < mostTried && len(read) > 0; {
		start := bytes.LastIndexByte(read[:len(read)-1], '\n') + 1
		if last := bytes.TrimSpace(read[start:]); len(last) > 0 && last[0] != '#' {
			if tried++; messageOf(bytes.NewReader(read[:start])) != message {
				return 1 + bytes.Count(read[:start], []byte("\n"))
			}
		}
		read = read[:start]
	}
	return 0
}

func messageOf(text io.Reader) string {
	for decoder := yaml.NewDecoder(text); ; {
		if err := decoder.Decode(new(yaml.Node)); err != nil {
			return err.Error()
		}
	}
}

// lineReader gives at most one line at a time.
type lineReader struct{ rest []byte }

func (r *lineReader) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		return 0, io.EOF
	}
	n := min(len(p), len(r.rest))
	if end := bytes.IndexByte(r.rest[:n], '\n'); end >= 0 {
		n = end + 1
	}
	copy(p, r.rest[:n])
	r.rest = r.rest[n:]
	return n, nil
}

func (f *file) parseYAML(data []byte) (root node, line int, err error) {
	document, line, err := onlyDocument(data)
	if err != nil {
		return root, line, err
	}
	var r yamlReader
	root, err = r.node(document, 0)
	f.hasAnchors = len(r.anchors) > 0
	return root, r.line, err
}

func onlyDocument(data []byte) (root *yaml.Node, line int, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, 0, errEmpty
		case errors.Is(err, io.EOF):
			return root, 0, nil
		case err != nil:
			line, err = explainYAML(data, err)
			return nil, line, err
		case document.Content[0].ShortTag() == nullTag:
		case root != nil:
			return nil, document.Line, errors.New("a second YAML document begins here: a file holds one scene")
		default:
			root = document.Content[0]
		}
	}
}
