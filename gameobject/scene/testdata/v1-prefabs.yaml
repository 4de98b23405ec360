version: 1
prefabs:
  enemy:
    id: self
    tag: enemy
    components:
      Chaser: {target: player, stats: grunt}
      Health: {max: 10, regenerate: 3s}
    children:
      - name: Gun
        id: gun
        components:
          Gun: {owner: self}
