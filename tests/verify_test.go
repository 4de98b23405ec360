package tests

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

func TestVerifyGivesItsVerdictAsStatusAndJSON(t *testing.T) {
	t.Parallel()
	dir, src := t.TempDir(), fixture.Read(t, "verify/testdata/orbit/main.go")
	for name, update := range map[string]string{"old": "", "faulty": "g.note = frame / 5", "broken": "g.nothing++"} {
		fixture.Write(t, filepath.Join(dir, name, "go.mod"), "module orbit\n\ngo 1.22\n")
		fixture.Write(t, filepath.Join(dir, name, "main.go"), strings.Replace(src, "// update", update, 1))
	}
	type result struct {
		Verdict       string
		Frame, status int
	}
	for after, want := range map[string]result{"old": {"same", 50, 0}, "faulty": {"different", 1, 1}, "broken": {"unknown", 0, 2}} {
		out := runMolt(t, dir, "verify", "--json", "old", after)
		got := result{status: out.status}
		require.NoError(t, json.Unmarshal([]byte(out.stdout), &got), out.stderr)
		assert.Equal(t, want, got)
	}
	assert.Contains(t, runMolt(t, dir, "verify", "old", "broken").stderr, "cannot run broken: it does not compile")
}

func TestVerifyAndRecordRefuseBadArguments(t *testing.T) {
	t.Parallel()
	dir := fixture.Folder(t, "-- input.txt --\nmolt input 1\n5 jump\n")
	for args, want := range map[string]string{
		"verify":                       "verify takes two games",
		"verify --frames 0 a b":        "--frames must be at least 1",
		"verify --frames -3 a b":       "the number of frames must be from 1",
		"verify --input input.txt a b": `input.txt:2: "jump" is none of`,
		"verify ./a ./b":               "./a: no such folder",
		"record .":                     "input.txt exists",
	} {
		out := runMolt(t, dir, strings.Fields(args)...)
		assert.Equal(t, 2, out.status, args)
		assert.Contains(t, out.stderr, want)
	}
	assert.Len(t, fixture.Files(t, dir), 1)
}
