package tests

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/vet"
)

const carelessGame = `
-- go.mod --
module example.com/careless

go 1.24
-- main.go --
package main

import (
	"example.com/careless/rules"
	"github.com/molt/molt/ecs"
)

func main() { ecs.NewSchedule(ecs.Each1(rules.Brake)).Run(ecs.NewWorld()) }
-- rules/rules.go --
package rules

type Velocity struct{ X float64 }

func Brake(v Velocity) { v.X = 0 }
`

func TestVet(t *testing.T) {
	const finding = "main.go:8:41: system Brake assigns to its value parameter v"
	dir := fixture.Folder(t, carelessGame)
	fixture.Commit(t, dir)
	mustMolt(t, dir, "library", ".")

	got := runMolt(t, dir, "vet", "./...")
	assert.Equal(t, 1, got.status, got.stderr)
	assert.True(t, strings.HasPrefix(got.stdout, finding), got.stdout)

	var result struct{ Findings []vet.Finding }
	require.NoError(t, json.Unmarshal([]byte(runMolt(t, repository, "vet", "--json", dir).stdout), &result))
	require.Len(t, result.Findings, 1)
	assert.Equal(t, filepath.Join(dir, "main.go"), result.Findings[0].File)
	assert.Equal(t, "lostwrite", result.Findings[0].Check)

	binary, err := moltBinary()
	require.NoError(t, err)
	goVet := exec.CommandContext(t.Context(), "go", "vet", "-vettool="+binary, "./...")
	goVet.Dir = dir
	out, err := goVet.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(out), finding)

	rules := filepath.Join(dir, "rules", "rules.go")
	fixture.Write(t, rules, strings.Replace(fixture.Read(t, rules), "v Velocity", "v *Velocity", 1))
	assert.Empty(t, mustMolt(t, dir, "vet"))
}
