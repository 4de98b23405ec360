package port

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkPortGame ports games of 10,000 and 100,000 lines, with a type to port every hundred.
func BenchmarkPortGame(b *testing.B) {
	for _, lines := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			g, calls := game{}, ""
			for i := range lines / 100 {
				g[fmt.Sprintf("kind%d.go", i)] = strings.ReplaceAll(hundredLines, "N", fmt.Sprint(i))
				calls += fmt.Sprintf("update%d()\n", i)
			}
			g["main.go"] = "package main\nvar score int\nfunc main() {\nfor {\n" + calls + "}\n}\n"
			for _, stage := range []Stage{Hybrid, Full} {
				b.Run(string(stage), func(b *testing.B) {
					for b.Loop() {
						_, r := g.portAfresh(b, Options{Stage: stage})
						require.Equal(b, string(stage), r.Types[len(r.Types)-1].Stage)
					}
				})
			}
		})
	}
}

var hundredLines = `package main

import "fmt"

type KindN struct {
	x, y, vx, vy float64
	hits         int
}

var kindsN = []*KindN{{vx: 1}}

func (k *KindN) Update() {
	k.x += k.vx
	k.y += k.vy
	if k.x > 100 {
		k.report()
	}
}

func updateN() {
	for _, k := range kindsN {
		k.Update()
	}
}

func (k *KindN) report() {
` + strings.Repeat("\tif k.hits++; k.hits > score {\n\t\tscore += len(fmt.Sprint(k.x, k.hits))\n\t}\n", 24) + "}\n"
