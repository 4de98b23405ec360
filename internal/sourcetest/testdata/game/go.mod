module example.com/game

go 1.26.0

require github.com/molt/molt v0.0.0

replace github.com/molt/molt => ../../../..
