package harness

import (
	"errors"
	"maps"
	"path/filepath"
	"sync"

	"github.com/molt/molt/internal/verify/internal/instrument"
	"github.com/molt/molt/internal/verify/internal/patch"
)

// stdChanges makes room for the shims in _shims/std. Neither depends on the
// game or the seed, so the build cache serves every later run.
var stdChanges = map[string][]patch.Change{
	"runtime": append(
		patch.Displace("rand", "bootstrapRand"),
		patch.Redirect("bootstrapRand", "moltHeapRand").In("mallocinit"),
		patch.Redirect("cheaprandn", "moltSelectAt(sys.GetCallerPC()).pick").In("selectgo"),
		patch.Relink("time.Sleep", "time.RealSleep"),
	),
	"internal/runtime/maps": append(
		patch.Displace("Iter.Init", "Iter.Next", "Map.Clone", "runtime_mapassign", "runtime_mapassign_fast32ptr", "runtime_mapassign_fast64ptr"),
		patch.AddField("table", "moltAdded []uintptr"),
		// Room to spare would change the order.
		patch.Prepend("NewMap", "if MoltKeepOrder { $2 = 0 }"),
	),
	"time": {
		patch.Redirect("runtimeNano", "moltNano"),
		patch.Redirect("runtimeNow", "moltNow"),
		patch.Redirect("newTimer", "moltNewTimer"),
		patch.Redirect("stopTimer", "moltStopTimer"),
		patch.Redirect("resetTimer", "moltResetTimer"),
		patch.Rename("Sleep", "RealSleep"),
		// This fits in the padding of the runtime's own timers, where it is false.
		patch.AddField("Timer", "pinned bool"),
	},
	"runtime/pprof":           {patch.Redirect("time.Sleep", "time.RealSleep").Optional()},
	"math/rand":               append(patch.Displace("rngSource.Uint64"), patch.Redirect("runtime_rand", "moltRand")),
	"math/rand/v2":            append(patch.Displace("PCG.Uint64", "ChaCha8.Uint64"), patch.Redirect("runtime_rand", "moltRand")),
	"crypto/internal/sysrand": patch.Displace("Read"),
	"os": append(
		patch.Displace("Exit", "OpenFile", "OpenRoot", "Mkdir", "Remove", "RemoveAll", "Rename", "Link", "Symlink", "Truncate", "Chmod", "Chown", "Lchown", "Chtimes"),
		patch.Prepend(`File\.checkValid`, "if err := moltUse($0, $1); err != nil { return err }"),
		patch.Prepend(`Root\.OpenFile`, "if moltWrites($2) { return OpenFile(joinPath($0.Name(), moltLocal($1)), $2, $3) }"),
		patch.Prepend(`Root\.(Chmod|Chown|Lchown|Chtimes)`, "pin.MayChange(joinPath($0.Name(), $1), pin.InPlace)", `"`+instrument.Probe+`/pin"`),
		patch.Redirect("runtime_rand", "moltTempName"),
	),
	"os/user":                  patch.Displace("Current"),
	"syscall":                  patch.Displace("Socket", "StartProcess", "ForkExec", "Exec"),
	"internal/syscall/windows": patch.Displace("WSASocket"),
}

// pinned holds the work of patchStd for each GOROOT, since both versions of a game need the same.
var pinned = struct {
	sync.Mutex
	overlays map[string]patch.Overlay
}{overlays: map[string]patch.Overlay{}}

// pinnedStd returns a new overlay with the changes of patchStd.
func pinnedStd(goroot string) (patch.Overlay, error) {
	pinned.Lock()
	defer pinned.Unlock()
	if pinned.overlays[goroot] == nil {
		overlay := patch.Overlay{}
		if err := patchStd(overlay, goroot); err != nil {
			return nil, err
		}
		pinned.overlays[goroot] = overlay
	}
	return maps.Clone(pinned.overlays[goroot]), nil
}

// patchStd pins the standard library in goroot, and adds the probe to it.
func patchStd(overlay patch.Overlay, goroot string) error {
	src := filepath.Join(goroot, "src")
	for dir, changes := range stdChanges {
		if err := overlay.Change(src, dir, changes...); err != nil {
			return err
		}
	}
	return errors.Join(
		addSources(overlay, "probe", filepath.Join(src, instrument.Probe)),
		addSources(overlay, "_shims/std", src),
	)
}
