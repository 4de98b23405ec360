// Package render draws many sprites with Ebitengine, in less time than a
// DrawImage call for each and with the same pixels.
//
//   - From plain code, objects or systems: [Batch] stands in for DrawImage.
//   - With circles, rectangles and lines too: the Batch of package shapes.
//   - With text too: packages batchtext, batchtextv1 and batchdebug.
//   - From entities: give them a [Sprite], and a [Presenter] draws them
//     through its [Camera].
package render
