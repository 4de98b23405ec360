// Package vet finds the mistakes in ECS code that compile, run, and give wrong results.
//
// [Check] runs its checks on a game. [Analyzers] offers them to go vet and to other drivers.
package vet
