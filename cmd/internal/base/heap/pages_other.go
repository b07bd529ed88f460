//go:build !linux

package heap

func useHugePages(int) {}
