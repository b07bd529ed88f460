package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"hash/crc32"
	"io/fs"
)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// firstZipDate is 1980-01-01. A fixed date makes the wheel reproducible.
const firstZipDate = 1<<5 | 1

// pack writes sizes before the data, and not after it as zip.Writer.Create would: installers that stream a wheel need them first.
func pack(files []file) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, file := range files {
		compressed, err := deflate(file.data)
		if err != nil {
			return nil, err
		}
		header := &zip.FileHeader{
			Name: file.name, Method: zip.Deflate, CreatorVersion: 20, ReaderVersion: 20, CRC32: crc32.ChecksumIEEE(file.data),
			CompressedSize64: uint64(len(compressed)), UncompressedSize64: uint64(len(file.data)),
			ModifiedDate: firstZipDate, //nolint:staticcheck // CreateRaw ignores Modified
		}
		header.SetMode(file.mode)
		entry, err := writer.CreateRaw(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(compressed); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

func deflate(data []byte) ([]byte, error) {
	var compressed bytes.Buffer
	writer, err := flate.NewWriter(&compressed, flate.DefaultCompression)
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(data)
	err = errors.Join(err, writer.Close())
	return compressed.Bytes(), err
}
