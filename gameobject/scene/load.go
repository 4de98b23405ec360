package scene

import (
	"io/fs"
	"maps"

	"github.com/molt/molt/gameobject"
)

// File returns a source, for [gameobject.Tree.Load], that reads the named file
// anew at each load. A name that ends in ".json" is JSON and any other is YAML.
// The source's errors are of type [*Error].
func (r *Registry) File(fsys fs.FS, name string) gameobject.Source {
	return func() ([]*gameobject.Object, error) {
		d, err := r.read(fsys, name)
		if err != nil {
			return nil, err
		}
		b := newBuilder(d)
		if err := b.reserve(d.objects...); err != nil {
			return nil, err
		}
		roots := make([]*gameobject.Object, len(d.objects))
		for i, s := range d.objects {
			root, err := b.object(s, b.top)
			if err != nil {
				return nil, err
			}
			roots[i] = root.object
		}
		if err := b.fill(); err != nil {
			return nil, err
		}
		return roots, nil
	}
}

// Prefab builds one prefab of the named file, for [gameobject.Tree.Instantiate].
// It cannot refer to the file's objects, which are not built.
func (r *Registry) Prefab(fsys fs.FS, name, prefab string) (*gameobject.Object, error) {
	d, err := r.read(fsys, name)
	if err != nil {
		return nil, err
	}
	if d.prefabs[prefab] == nil {
		return nil, &Error{File: name, Err: unknown("prefab", prefab, maps.Keys(d.prefabs))}
	}
	b := newBuilder(d)
	root, err := b.template(prefab)
	if err != nil {
		return nil, err
	}
	if err := b.fill(); err != nil {
		return nil, err
	}
	return root, nil
}
