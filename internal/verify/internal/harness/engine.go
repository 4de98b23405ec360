package harness

import (
	"bytes"
	"errors"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/instrument"
	"github.com/molt/molt/internal/verify/internal/patch"
)

const uiDir = "internal/ui"

// tell starts the functions that match a pattern with a call of the probe.
func tell(pattern, call string) patch.Change {
	return patch.Prepend(pattern, "_moltProbe."+call, `_moltProbe "`+instrument.Probe+`"`)
}

// engineChanges makes room for the shims in _shims/engine, and tells the probe
// what the game sets and which controls it asks about.
var engineChanges = map[string][]patch.Change{
	".": append(
		patch.Displace(
			"RunGameWithOptions", "gameForUI.Layout", "gameForUI.UpdateInputState", "gameForUI.Update", "gameForUI.DrawOffscreen",
			"SetWindowSize", "WindowSize", "IsFocused", "MonitorType.DeviceScaleFactor", "MonitorType.Size", "ScreenSizeInFullscreen",
		),
		tell(`Set[A-Z]\w*`, "Set($name, $*)"),
		tell(`(Maximize|Minimize|Restore)Window|RequestAttention|Vibrate\w*`, "Do($name, $*)"),
		// Several windows run at once, and closing one always ends a recording.
		patch.Prepend("SetRunnableOnUnfocused", "$1 = true"),
		patch.Prepend("SetWindowClosingHandled", "$1 = false"),
		tell("IsKeyPressed", "AskKey(int($1))"),
		tell("IsMouseButtonPressed", "AskButton(int($1))"),
		tell(`\w*Touch\w*`, "AskTouch()"),
	),
	"inpututil": {
		tell(`IsKey\w+|KeyPressDuration`, "AskKey(int($1))"),
		tell(`(Is)?MouseButton\w+`, "AskButton(int($1))"),
		tell(`Append\w+Keys`, "AskAnyKey()"),
		tell(`\w*Touch\w*`, "AskTouch()"),
		tell(`\w*Gamepad\w*`, "AskPad()"),
		tell(`(Is)?(Standard)?GamepadButton\w+`, "AskPadButton(int($2))"),
		tell(`Append\w+GamepadButtons`, "AskAnyPadButton()"),
	},
	"internal/gamepad": patch.Displace("AppendGamepadIDs", "Get"),
	"internal/clock":   patch.Displace("UpdateFrame", "ActualFPS", "ActualTPS"),
	uiDir: append(
		patch.Displace("NewShader", "UserInterface.NewImage", "Image.Deallocate", "Image.Fill", "Image.WritePixels", "Image.ReadPixels", "Image.DrawTriangles"),
		patch.AddField("Image", "Molt moltImage"),
		patch.AddField("Shader", "molt moltShader"),
	),
}

// inputChanges lie beneath the public functions, which have several spellings.
var inputChanges = []patch.Change{
	tell(`(?i)inputState.CursorPosition`, "AskCursor()"),
	tell(`(?i)inputState.Wheel`, "AskWheel()"),
	tell(`(?i)inputState.AppendInputChars`, "AskText()"),
}

// patchEngine puts the probe into the Ebitengine whose source is in dir. It goes
// by what the source holds, since a replaced module's version says nothing.
func patchEngine(overlay patch.Overlay, dir string, display bool) error {
	for _, pkg := range slices.Sorted(maps.Keys(engineChanges)) {
		if pkg == "inpututil" && !exists(dir, pkg) {
			continue // a vendor folder holds only what the game imports
		}
		if err := overlay.Change(dir, pkg, engineChanges[pkg]...); err != nil {
			return err
		}
	}
	// This file opens the sound device.
	overlay[filepath.Join(dir, "audio", "context.go")] = nil
	// Sockets are refused anyway, and net/http takes as long to compile as the engine.
	fetcher := filepath.Join(dir, "ebitenutil", "loadimage.go")
	if src, err := os.ReadFile(fetcher); err == nil {
		overlay[fetcher] = bytes.Replace(src, []byte(`"net/http"`), []byte(`http "`+instrument.Probe+`/offline"`), 1)
	}
	input, inputShims, drawShims := "internal/inputstate", "from2.9", "from2.10"
	if !exists(dir, input) {
		input, inputShims = ".", "until2.8"
	}
	if exists(dir, "internal/restorable") {
		drawShims = "until2.9"
	}
	err := overlay.Change(dir, input, inputChanges...)
	for _, shims := range []string{"engine", inputShims, drawShims} {
		err = errors.Join(err, addSources(overlay, "_shims/"+shims, dir))
	}
	if display {
		return errors.Join(err, keepWindow(overlay, dir))
	}
	return errors.Join(err, removeWindow(overlay, dir))
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// keepWindow lets the real window wait on the machine's clock.
func keepWindow(overlay patch.Overlay, dir string) (err error) {
	for _, pkg := range []string{uiDir, "internal/glfw", "internal/graphicsdriver/directx", "internal/graphicsdriver/metal"} {
		if !exists(dir, pkg) {
			continue
		}
		err = errors.Join(err, overlay.Change(dir, pkg,
			patch.Redirect("time.Sleep", "time.RealSleep").Optional(),
			patch.Redirect("time.NewTimer", "time.RealNewTimer").Optional(),
		))
	}
	return err
}

// removeWindow keeps the files of the engine's user interface that every
// platform shares, and adds a platform that has no window.
func removeWindow(overlay patch.Overlay, dir string) error {
	files, err := patch.GoFiles(filepath.Join(dir, uiDir))
	if err != nil {
		return err
	}
	// The desktop's files are known only by the consoles that they leave out.
	const console = "playstation5"
	nowhere := build.Context{GOOS: "plan9", GOARCH: "amd64", BuildTags: []string{console}, ReleaseTags: build.Default.ReleaseTags}
	for _, file := range files {
		shared, err := nowhere.MatchFile(filepath.Split(file))
		if err != nil {
			return err
		}
		if !shared || strings.Contains(filepath.Base(file), console) {
			overlay[file] = nil
		}
	}
	// These start the window's threads.
	overlay[filepath.Join(dir, uiDir, "run.go")], overlay[filepath.Join(dir, uiDir, "ui_other.go")] = nil, nil
	return errors.Join(
		overlay.Change(dir, uiDir, patch.Redirect("time.Sleep", "moltSkip").Optional()),
		addSources(overlay, "_shims/headless", dir),
	)
}
