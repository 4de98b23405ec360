// Package render draws many sprites with Ebitengine, faster than a DrawImage
// call for each and with the same pixels.
//
//   - From plain code or objects: [Batch] stands in for DrawImage.
package render
