package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// writeFiles writes files under dir. A nil content removes the file.
func writeFiles(dir string, files snapshot) error {
	for name, data := range files {
		if err := writeFile(filepath.Join(dir, filepath.FromSlash(name)), data); err != nil {
			return err
		}
	}
	return nil
}

// writeFile writes a file, and makes its folder. Nil data removes the file,
// and the folders that this leaves empty.
func writeFile(file string, data []byte) error {
	if data != nil {
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		return os.WriteFile(file, data, 0o666)
	}
	if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(file); isEmptyFolder(dir) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

func isEmptyFolder(dir string) bool {
	info, err := os.Lstat(dir)
	entries, _ := os.ReadDir(dir)
	return err == nil && info.IsDir() && len(entries) == 0
}

// readIfThere returns nil for a file that does not exist.
func readIfThere(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}
