package scene

import (
	"io"
	"io/fs"
	"path"
	"reflect"
	"strings"
)

// document is a scene file and those it imports, read but not yet built.
type document struct {
	registry  *Registry
	fsys      fs.FS
	read      map[string]bool
	bytes     int
	specCount int

	objects []*spec
	prefabs map[string]*spec
	assets  map[string]part

	declared []*spec         // prefabs in file order, so that the first fault is the same each time
	specs    map[*node]*spec // by their first key, so that what an alias repeats is read once
}

var fileKeys = newKeySet("version", "imports", "assets", "prefabs", "objects")

func (r *Registry) read(fsys fs.FS, name string) (*document, error) {
	d := &document{
		registry: r, fsys: fsys, read: map[string]bool{},
		prefabs: map[string]*spec{}, assets: map[string]part{}, specs: map[*node]*spec{},
	}
	if err := d.readFile(name, nil); err != nil {
		return nil, err
	}
	for _, prefab := range d.declared {
		if err := d.expand(prefab, nil); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// readFile reads the main file or, if importer is not nil, one that it names.
func (d *document) readFile(name string, importer *value) error {
	if d.read[name] {
		return nil
	}
	d.read[name] = true
	data, err := d.contents(name)
	switch {
	case err != nil && importer != nil:
		return importer.fail(err)
	case err != nil:
		return &Error{File: name, Err: err}
	}
	top, err := parse(name, data)
	if err != nil {
		return err
	}
	if err := checkVersion(top); err != nil {
		return err
	}
	return top.each("key", fileKeys, func(key string, v *value) (err error) {
		switch key {
		case "imports":
			return d.readImports(v)
		case "assets":
			return d.readAssets(v)
		case "prefabs":
			return d.readPrefabs(v)
		case "objects":
			if importer != nil {
				return v.keyValue().failf("an imported file may hold prefabs and assets, but not objects")
			}
			d.objects, err = d.readSpecs(v)
		}
		return err
	})
}

func (d *document) contents(name string) ([]byte, error) {
	f, err := d.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it is only read
	data, err := io.ReadAll(io.LimitReader(f, int64(maxBytes-d.bytes+1)))
	if d.bytes += len(data); d.bytes > maxBytes {
		return nil, errTooBig
	}
	return data, err
}

// checkVersion comes before all else, since a later version may have other keys.
func checkVersion(top *value) error {
	entries, err := top.entries(strings.ToLower)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if !strings.EqualFold(e.key.Value, "version") {
			continue
		}
		var version int64
		err := e.setInteger(reflect.ValueOf(&version).Elem())
		if err == nil && version != formatVersion {
			return e.failf("the file is in format version %d, and this program reads version %d", version, formatVersion)
		}
		return err
	}
	return top.failf(`the format version is missing: add "version: %d"`, formatVersion)
}

func (d *document) readImports(v *value) error {
	items, err := v.items()
	if err != nil {
		return err
	}
	for _, item := range items {
		name, err := item.text("a file name")
		if err != nil {
			return err
		}
		name = strings.ReplaceAll(name, `\`, "/")
		joined := path.Join(path.Dir(v.file.name), name)
		if path.IsAbs(name) || !fs.ValidPath(joined) {
			return item.failf("%s is outside the folder that scenes are loaded from", quote(name))
		}
		if err := d.readFile(joined, item); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) readAssets(v *value) error {
	entries, err := v.entries(exact)
	if err != nil {
		return err
	}
	for i := range entries {
		e := &entries[i]
		name := e.key.Value
		if _, taken := d.registry.provided[name]; taken {
			return e.keyValue().failf("the game provides a value of this name: rename the asset")
		}
		if other, taken := d.assets[name]; taken {
			return declaredTwice(e.keyValue(), other.fields.parent.keyValue())
		}
		parts, err := readParts(e, d.registry.assets)
		if err != nil {
			return err
		}
		if len(parts) == 0 && len(e.node.Content) > 0 { // its type is dropped
			continue
		}
		if len(parts) != 1 {
			return e.failf("an asset is one type with its fields, as in {Stats: {speed: 3}}")
		}
		d.assets[name] = parts[0]
	}
	return nil
}

func (d *document) readPrefabs(v *value) error {
	entries, err := v.entries(exact)
	if err != nil {
		return err
	}
	for i := range entries {
		e := &entries[i]
		if other, taken := d.prefabs[e.key.Value]; taken {
			return declaredTwice(e.keyValue(), other.at)
		}
		prefab, err := d.readSpec(e, objectKeys)
		if err != nil {
			return err
		}
		d.prefabs[e.key.Value] = prefab
		d.declared = append(d.declared, prefab)
	}
	return nil
}

func declaredTwice(second, first *value) error {
	return second.failf("%s is declared twice: see %s:%d", quote(second.node.Value), first.file.name, first.node.Line)
}
