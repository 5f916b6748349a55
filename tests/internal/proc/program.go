// Package proc runs real server processes on loopback for tests and
// benchmarks, and measures what they consume.
package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// A Program is a server binary that takes redis-server's flags.
type Program struct {
	Name string
	Path string
}

// Redis returns the binary that REDIS_SERVER names.
func Redis() (Program, error) { return fromEnv("Redis", "REDIS_SERVER") }

// Valkey returns the binary that VALKEY_SERVER names.
func Valkey() (Program, error) { return fromEnv("Valkey", "VALKEY_SERVER") }

// Tool returns the path of a program installed beside [Redis], such as
// redis-cli or redis-benchmark.
func Tool(name string) (string, error) {
	redis, err := Redis()
	if err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(filepath.Dir(redis.Path), name))
}

// BuildCorral compiles the server into dir. The working directory must be
// inside the module.
func BuildCorral(dir string) (Program, error) {
	path := filepath.Join(dir, "corral")
	build := exec.Command("go", "build", "-trimpath", "-o", path, "github.com/corral-cache/corral/cmd/corral")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return Program{}, fmt.Errorf("build Corral: %w\n%s", err, out)
	}
	return Find("Corral", path)
}

// Find returns the program at path, which may be a bare name to look up in PATH.
func Find(name, path string) (Program, error) {
	path, err := exec.LookPath(path)
	if err == nil {
		// A server runs in a directory of its own, where a relative path would break.
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return Program{}, fmt.Errorf("find %s: %w", name, err)
	}
	return Program{Name: name, Path: path}, nil
}

func fromEnv(name, variable string) (Program, error) {
	path := os.Getenv(variable)
	if path == "" {
		return Program{}, fmt.Errorf("%s is not set: point it at a %s server binary, or run through make", variable, name)
	}
	return Find(name, path)
}
