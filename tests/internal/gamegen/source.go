package gamegen

import (
	"fmt"
	"go/format"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	libraries = []string{
		"bufio", "bytes", "container/list", "encoding/json", "errors", "flag", "fmt", "image", "image/color",
		"image/draw", "log", "maps", "math", "math/rand", "os", "reflect", "slices", "sort", "strings", "sync", "unsafe",
	}
	word        = regexp.MustCompile(`\.?\b[A-Za-z_]\w*\.?`)
	declaration = regexp.MustCompile(`(?m)^(?:type|func|var|const) ([A-Z]\w*)`)
	allMethod   = regexp.MustCompile(`(?s)func \(g \*Game\) All\(\).*?return all\n}`)
	mobField    = regexp.MustCompile(`\bm\.`)
)

// throughAll holds the slots that go through a slice of all the mobs, which any container can give.
var throughAll = map[string]string{
	"pick":  "all := $all\nif len(all) == 0 {\nreturn nil\n}\nreturn all[n%len(all)]",
	"visit": "for _, m := range $all {",
}

// sources returns the game's files, by their path beneath the package that it is given.
func (g Game) sources(importPath string) map[string]string {
	name := path.Base(importPath)
	model := g.expand(string(read("skeleton.txt")))
	loop := g.loop()
	if !strings.Contains(model+loop, "g.All()") {
		model = allMethod.ReplaceAllString(model, "")
	}
	if !g.twoPackages {
		return map[string]string{"game.go": "// " + g.String() + "\n" + file(name, model+loop)}
	}
	loop = "func Start() *Game { return New() }\n\n" + loop
	for _, declared := range declaration.FindAllStringSubmatch(model, -1) {
		loop = regexp.MustCompile(`([^.\w])(`+declared[1]+`)\b`).ReplaceAllString(loop, "${1}model.$2")
	}
	return map[string]string{
		"game.go":        "// " + g.String() + "\n" + file(name, loop, importPath+"/model"),
		"model/model.go": file("model", model),
	}
}

// constructor names the function of the game's package that makes it.
func (g Game) constructor() string {
	if g.twoPackages {
		return "Start"
	}
	return "New"
}

// loop returns the frame function and the pass.
func (g Game) loop() string {
	pass := "$locals\n$loop\n$finish"
	if g.slot("outer") != "" {
		pass = "$loop"
	}
	text := g.expand(`
func Frame(g *Game) {
	g.Begin()
	Pass(g, 0.25+g.Wind/8)
	g.End()
	g.Draw()
}

func Pass(g *Game, dt float64) {
` + pass + `
}

$outer`)
	if each := g.slot("each"); !mentions(each, "i") && !strings.Contains(g.slot("loop"), "[i]") {
		text = strings.Replace(text, "for i, m := range", "for _, m := range", 1)
	}
	return text
}

func (g Game) expand(text string) string { return os.Expand(text, g.slot) }

// slot joins what every piece has for one slot.
func (g Game) slot(name string) string {
	switch name {
	case "step":
		return g.lines("first", "body", "last")
	case "each":
		return g.each()
	case "pick", "visit":
		if g.direct {
			return g.slot("direct-" + name)
		}
		return g.expand(throughAll[name])
	}
	var texts []string
	for _, p := range g.pieces() {
		if text, ok := p.Slots[name]; ok {
			texts = append(texts, g.expand(strings.TrimSpace(text)))
		}
	}
	return strings.Join(texts, "\n")
}

func (g Game) lines(slots ...string) string {
	var texts []string
	for _, name := range slots {
		if text := g.slot(name); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// each returns the loop's body, which speaks of the element as the loop does.
func (g Game) each() string {
	body := g.lines("head", "call", "tail")
	if !mentions(body, "m") {
		body += "\nm.Age++" // or the loop's variable is unused
	}
	element := g.slot("element")
	if element == "" {
		return body
	}
	if direct := mobField.ReplaceAllLiteralString(body, element+"."); !mentions(direct, "m") {
		return direct
	}
	return "m := " + g.slot("address") + element + "\n" + body
}

func mentions(text, name string) bool {
	return slices.ContainsFunc(word.FindAllString(text, -1), func(found string) bool {
		return strings.TrimSuffix(found, ".") == name
	})
}

// file adds the package clause and the imports that the declarations use.
func file(name, declarations string, imports ...string) string {
	words := word.FindAllString(declarations, -1)
	for _, library := range libraries {
		if slices.Contains(words, path.Base(library)+".") {
			imports = append(imports, library)
		}
	}
	text := fmt.Sprintf("package %s\n\nimport (\n\"%s\"\n)\n\n%s\n", name, strings.Join(imports, "\"\n\""), declarations)
	formatted, err := format.Source([]byte(text))
	if err != nil {
		panic(fmt.Sprintf("gamegen: the pieces do not parse: %v\n%s", err, text))
	}
	return string(formatted)
}

func sortedKeys(m map[string]string) []string { return slices.Sorted(maps.Keys(m)) }
