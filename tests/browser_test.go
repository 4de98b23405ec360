package tests

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

// showsEqualStates looks for the green of a sample's verdict, which the menu does not have.
func showsEqualStates(frame image.Image) bool {
	for y := range frame.Bounds().Dy() {
		for x := range frame.Bounds().Dx() {
			if color.RGBAModel.Convert(frame.At(x, y)) == (color.RGBA{120, 230, 150, 255}) {
				return true
			}
		}
	}
	return false
}

func TestTheSamplesPlayInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if testing.Short() || err != nil {
		t.Skip("builds the samples for WebAssembly, and needs chromium")
	}
	t.Parallel()
	site := t.TempDir()
	fixture.Run(t, repository, "env", "GOOS=js", "GOARCH=wasm", "go", "build", "-gcflags=all="+quickly, "-o", filepath.Join(site, "samples.wasm"), "./samples")
	goRoot := strings.TrimSpace(fixture.Run(t, ".", "go", "env", "GOROOT"))
	fixture.Write(t, filepath.Join(site, "wasm_exec.js"), fixture.Read(t, goRoot, "lib/wasm/wasm_exec.js"))
	fixture.Write(t, filepath.Join(site, "index.html"),
		fixture.Read(t, repository, "samples/index.html")+"<script>"+fixture.Read(t, "testdata/browser.js")+"</script>")

	const playing = "a sample plays"
	reports := make(chan string, 1)
	report := func(what string) {
		select {
		case reports <- what:
		default:
		}
	}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(site)))
	routes.HandleFunc("/error", func(_ http.ResponseWriter, r *http.Request) {
		what, _ := io.ReadAll(r.Body)
		report(string(what))
	})
	routes.HandleFunc("/frame", func(_ http.ResponseWriter, r *http.Request) {
		if frame, err := png.Decode(r.Body); err == nil && showsEqualStates(frame) {
			report(playing)
		}
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	// Chromium's helpers write to its profile for a moment after it ends, which t.TempDir would report.
	profile, err := os.MkdirTemp("", "molt-chromium-")
	require.NoError(t, err)
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--window-size=1280,800", "--user-data-dir=" + profile, "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
		// It reaches this server and nothing else.
		"--no-first-run", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start otherwise
	}
	browser := exec.Command(chromium, append(args, server.URL)...)
	require.NoError(t, browser.Start())
	defer func() {
		_ = browser.Process.Signal(os.Interrupt)
		_ = browser.Wait()
	}()
	select {
	case what := <-reports:
		require.Equal(t, playing, what)
	case <-time.After(5 * time.Minute):
		require.Fail(t, "the page showed no sample")
	}
}
